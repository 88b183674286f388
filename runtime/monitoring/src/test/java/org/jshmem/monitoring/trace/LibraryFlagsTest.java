package org.jshmem.monitoring.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LibraryFlagsTest {
    /** What a PE does first when it traces. */
    static final class Load {
        static void main() {
            TraceWriter.loadLibrary(true);
        }
    }

    @Test
    void theFlagsThatTheWarningAndTheManualNameSilenceTheLibrary() throws Exception {
        Matcher advice = Pattern.compile("has the flags (.*)\\. 'jshmem run'").matcher(outputWith(List.of()));
        assertThat(advice.find()).isTrue();
        List<String> flags = List.of(advice.group(1).split(" "));

        assertThat(outputWith(flags)).isEmpty();
        assertThat(Files.readString(Path.of("../../docs/guides/monitoring.md"))).contains(flags);
    }

    private static String outputWith(List<String> flags) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Load.class.getName()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // The JVM announces these.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process java = builder.start();
        String output = new String(java.getInputStream().readAllBytes(), UTF_8);
        assertThat(java.waitFor()).as(output).isZero();
        return output;
    }
}
