package org.jshmem.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Scanner;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One tab of a headless Chromium, driven through the DevTools protocol on a pipe. */
final class DevTools {
    private static final String FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
            + " --disable-background-networking --disable-component-update --disable-dev-shm-usage"
            + " --disable-back-forward-cache --remote-debugging-pipe";

    /** Chromium takes commands on descriptor 3 and answers on 4, which only a shell can set up. */
    private static final String WITH_PIPES = "exec \"$@\" 3<&0 4>&1 0</dev/null 1>&2";

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final Path log;
    private final Scanner messages;
    private final String session;
    private int lastId;

    DevTools(Path folder) throws IOException {
        Optional<Path> chromium = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(path -> Stream.of("chromium", "chromium-browser").map(name -> Path.of(path, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "chromium is not on PATH; .ci/install-browser installs it");
        List<String> command = new ArrayList<>(
                List.of("sh", "-c", WITH_PIPES, "sh", chromium.get().toString()));
        command.addAll(List.of(FLAGS.split(" ")));
        command.add("--user-data-dir=" + folder.resolve("browser"));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        log = folder.resolve("log");
        process = new ProcessBuilder(command).redirectError(log.toFile()).start();
        messages = new Scanner(process.getInputStream(), UTF_8).useDelimiter("\0");
        JsonNode tab = call("Target.createTarget", Map.of("url", "about:blank")).get("targetId");
        session = call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
                .get("sessionId")
                .asText();
    }

    /** Sends a command, and returns its result. */
    JsonNode call(String method, Map<String, ?> parameters) {
        JsonNode answer = answerTo(method, parameters);
        if (answer.has("error")) {
            throw new AssertionError(method + ": " + answer.get("error"));
        }
        return answer.get("result");
    }

    /** Sends a command, and returns the whole answer, which has a result or an error. */
    JsonNode answerTo(String method, Map<String, ?> parameters) {
        ObjectNode command = JSON.valueToTree(Map.of("id", ++lastId, "method", method, "params", parameters));
        if (session != null) {
            command.put("sessionId", session);
        }
        try {
            process.getOutputStream().write((command + "\0").getBytes(UTF_8));
            process.getOutputStream().flush();
            while (messages.hasNext()) {
                JsonNode message = JSON.readTree(messages.next());
                if (message.path("id").asInt() == lastId) {
                    return message;
                }
            }
            throw new AssertionError("Chromium ended: " + Files.readString(log));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns once no process of the browser can write in its folder. */
    void quit() throws IOException, InterruptedException {
        List<ProcessHandle> children = process.descendants().toList();
        // Chromium ends when its pipe is closed.
        process.getOutputStream().close();
        process.waitFor(20, TimeUnit.SECONDS);
        children.forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().waitFor();
    }
}
