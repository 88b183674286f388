package org.jshmem.launcher.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmTuningTest {
    private static final String SERIAL = "-XX:+UseSerialGC";
    private static final String HUGE = "-XX:+UseTransparentHugePages";

    private static JvmOptions user(String... flags) {
        return JvmOptions.of(Map.of(), List.of(flags));
    }

    @Test
    void theCollectorAndThePagesSuitTheHost() {
        assertThat(JvmTuning.flags(4, 7, true, user())).contains(SERIAL, HUGE);
        assertThat(JvmTuning.flags(4, 8, false, user())).doesNotContain(SERIAL, HUGE);
    }

    @ParameterizedTest
    @CsvSource({
        "[madvise], 2097152, true",
        "[never], 2097152, false",
        "[always], 33554432, false",
        "[always], 536870912, false"
    })
    void hugePagesAreUsedOnlyIfTheyAreSmall(String mode, String size, boolean used, @TempDir Path folder)
            throws IOException {
        assertThat(JvmTuning.hasHugePages(folder)).isFalse();
        Files.writeString(folder.resolve("enabled"), mode + "\n");
        Files.writeString(folder.resolve("hpage_pmd_size"), size + "\n");
        assertThat(JvmTuning.hasHugePages(folder)).isEqualTo(used);
    }

    @Test
    void aPeWaitsForTheJitOnlyWhenNoCpuIsSpare() {
        assertThat(JvmTuning.flags(4, 4, true, user())).contains("-XX:-BackgroundCompilation");
        assertThat(JvmTuning.flags(4, 5, true, user())).doesNotContain("-XX:-BackgroundCompilation");
    }

    @Test
    void theUsersOptionsWin() {
        assertThat(JvmTuning.flags(
                        2, 2, true, user("-XX:+UseZGC", "-XX:LoopUnrollLimit=5", "-XX:+BackgroundCompilation")))
                .isEmpty();
        assertThat(JvmTuning.flags(2, 2, true, user("-XX:G1HeapRegionSize=8m", "-XX:-UseTransparentHugePages")))
                .doesNotContain(SERIAL, HUGE);
        assertThat(TcpCompilerFlags.flags(user("-XX:CompileThresholdScaling=2")))
                .isEmpty();
    }

    /** A JVM silently ignores a pattern that a renaming has left behind. */
    @Test
    void everyPatternNamesOurOwnCodeAndCodeThatExists() throws ClassNotFoundException {
        List<String> patterns = TcpCompilerFlags.flags(user()).stream()
                .filter(flag -> flag.contains("::"))
                .map(flag -> flag.split(",")[1])
                .toList();
        assertThat(patterns).isNotEmpty().allMatch(pattern -> pattern.startsWith("org.jshmem."));
        ClassLoader loader = getClass().getClassLoader();
        for (String pattern : patterns) {
            String[] parts = pattern.split("::");
            if (!parts[0].endsWith(".*")) {
                assertThat(Class.forName(parts[0], false, loader).getDeclaredMethods())
                        .as(pattern)
                        .extracting(Method::getName)
                        .anyMatch(name -> name.matches(parts[1].replace("*", ".*")));
            } else {
                assertThat(loader.getResource(parts[0].replace(".*", "").replace('.', '/')))
                        .as(pattern)
                        .isNotNull();
            }
        }
    }
}
