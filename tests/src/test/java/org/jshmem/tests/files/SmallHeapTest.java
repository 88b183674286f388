package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.FileOrigin;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that fill their limits with the shortest lines or words are read or refused in a Java heap of 32 MiB. */
@Tag("slow")
class SmallHeapTest {
    private static final int MIB = 1 << 20;
    private static final String PROFILE = "jshmem-profile 1\npe 0 1 7f 1\nhost h 0\ntransport self 0\nphase main 1\n";

    @TempDir
    Path folder;

    @Test
    void settings() throws IOException {
        Files.createDirectory(folder.resolve(".jshmem"));
        fill("settings-comments", MIB, "", _ -> "#\n", "");
        fill("settings-same", MIB, "", _ -> "a=\n", "");
        fill("settings-distinct", MIB, "", i -> i + "=\n", "");
        fill("settings-list", MIB, "coll=", _ -> "a,", "");

        expect(
                "settings-comments was read",
                "settings-same was read",
                "settings-distinct .*over 1000 settings",
                "settings-list .*over the limit");
    }

    @Test
    void rules() throws IOException {
        fill("rules-zeros", MIB, "", _ -> "0\n", "");
        fill("rules-words", MIB, "0 ", _ -> "a ", "");
        fill("rules-classic", MIB, "1 7 1 1 999999\n", i -> i + " 1 0 0\n", "");
        fill("rules-json", MIB, "{\"collectives\":{\"barrier\":[{\"rules\":[", _ -> "{\"alg\":1},", "]}]}}");

        expect(
                "rules-zeros .*follows the last rule",
                "rules-words was read",
                "rules-classic .*the file ends",
                "rules-json was read");
    }

    @Test
    void manifests() throws IOException {
        fill("manifest-short/jshmem.manifest", 4 * MIB, "jshmem-checkpoint 1\n", _ -> "a\n", "");
        fill("manifest-blank/jshmem.manifest", 4 * MIB, "jshmem-checkpoint 1\n", _ -> "\r\n", "");

        expect("manifest-short .*more lines than", "manifest-blank .*is damaged", "longest was read");
    }

    @Test
    void profilesAndTraces() throws IOException {
        fill("run-unknown/p.0.jprof", 40 * MIB, PROFILE, _ -> "a_later_key\n", "end finished\n");
        fill("run-unknown/p.0.prof", 4 * MIB, "", _ -> "a\n", "");
        fill("run-line/p.0.jprof", 4 * MIB, PROFILE, _ -> "a ", "\nend finished\n");
        fill("run-phases/p.0.jprof", 4 * MIB, PROFILE, _ -> "phase a 1\n", "end finished\n");
        fill("run-flows/p.0.jprof", 4 * MIB, PROFILE, _ -> "flow 0 put 63:1:1\n", "end finished\n");
        Path file = Files.createDirectory(folder.resolve("run-trace")).resolve("p.0.trace");
        TraceWriter trace = TraceWriter.create(file, 32 * MIB, new FileOrigin(1, 0, 1, 1), "h", 0);
        for (int i = 0; i < 500_000; i++) {
            trace.append(EventCategory.OPERATION, "put", "", 0, 8, i, 1);
        }
        trace.close();

        expect(
                "run-unknown was read",
                "run-line .*over the limit",
                "run-phases .*at most 1024 phases",
                "run-flows .*more counts than fit",
                "run-trace was read");
    }

    private void fill(String name, int bytes, String head, IntFunction<String> piece, String tail) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        try (Writer out = Files.newBufferedWriter(folder.resolve(name))) {
            out.write(head);
            for (int i = 0, left = bytes - 200;
                    left > 0;
                    left -= piece.apply(i++).length()) {
                out.write(piece.apply(i));
            }
            out.write(tail);
        }
    }

    /** Each outcome is a pattern that starts with its file's name. */
    private void expect(String... outcomes) {
        String[] names =
                Stream.of(outcomes).map(outcome -> outcome.split(" ")[0]).toArray(String[]::new);
        String out = Command.java("-Xmx32m", FileReadingProgram.class.getName())
                .args(names)
                .in(folder)
                .env("HOME", folder.toString())
                .run()
                .expectSuccess()
                .out();
        assertThat(outcomes).allSatisfy(outcome -> assertThat(out).containsPattern(outcome));
    }
}
