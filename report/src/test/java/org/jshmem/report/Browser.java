package org.jshmem.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens a page in headless Chromium, and runs a script in it that acts as a user would. */
final class Browser {
    private static final String FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync"
            + " --disable-background-networking --disable-component-update --disable-dev-shm-usage"
            + " --window-size=1320,1800 --dump-dom";

    private Browser() {}

    /** Returns what the script put into {@code seen}. The script may use the helpers of user.js. */
    static JsonNode visit(Path page, String script) throws IOException, InterruptedException {
        Optional<Path> chromium = Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .flatMap(folder -> Stream.of("chromium", "chromium-browser").map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(chromium.isPresent(), "chromium is not on PATH; .ci/install-browser installs it");
        Path folder = page.getParent();
        Path copy = folder.resolve("visited.html");
        try (InputStream helpers = Browser.class.getResourceAsStream("user.js")) {
            Files.writeString(
                    copy,
                    Files.readString(page)
                            .replace(
                                    "<body>",
                                    "<body><script>" + new String(helpers.readAllBytes(), UTF_8) + "</script>")
                            .replace("</body>", "<script>" + script + "</script><script>leave()</script></body>"));
        }
        List<String> command = new ArrayList<>(List.of(chromium.get().toString()));
        command.addAll(List.of(FLAGS.split(" ")));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.addAll(List.of(
                "--user-data-dir=" + folder.resolve("browser"), copy.toUri().toString()));
        Process process = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("dom").toFile())
                .redirectError(folder.resolve("log").toFile())
                .start();
        try {
            assertThat(process.waitFor(100, TimeUnit.SECONDS))
                    .as("Chromium ends")
                    .isTrue();
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
        Matcher result = Pattern.compile("data-seen=\"([^\"]*)\"").matcher(Files.readString(folder.resolve("dom")));
        assertThat(result.find()).as(Files.readString(folder.resolve("log"))).isTrue();
        JsonNode seen = new ObjectMapper().readTree(URLDecoder.decode(result.group(1), UTF_8));
        assertThat(seen.get("errors")).isEmpty();
        return seen;
    }
}
