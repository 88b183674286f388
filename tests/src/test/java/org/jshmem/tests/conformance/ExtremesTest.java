package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.jshmem.tests.harness.SmallDisk;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Limits of memory, size and time, across real processes. */
@EnabledOnOs(OS.LINUX)
class ExtremesTest {
    private static final Duration LONG_ENOUGH = Duration.ofMinutes(9);

    @Tag("slow")
    @Test
    void aSmallDevShmRefusesALargeArrayAndTakesASmallerOne() {
        expectOk(SmallDisk.at(Path.of("/dev/shm"), "64m", job("shm").program(ExtremesProgram.class, "smallShm"))
                .run());
    }

    @Tag("slow")
    @Timeout(600)
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void threeGigabytesArriveAcrossTheFourGigabyteMark(String spml) throws IOException {
        long available = 1024
                * Long.parseLong(
                        Files.readString(Path.of("/proc/meminfo")).replaceAll("(?s).*MemAvailable:\\s*(\\d+).*", "$1"));
        assumeTrue(
                Math.min(available, new File("/dev/shm").getUsableSpace()) > 10L << 30,
                "this needs 10 GiB of free memory");
        expectOk(job(spml)
                .env("SHMEM_SYMMETRIC_SIZE", "4.1G")
                .program(ExtremesProgram.class, "huge")
                .limit(LONG_ENOUGH)
                .run());
    }

    @Tag("slow")
    @Test
    void manyThreadsSendLargeArraysWithLittleDirectMemory() {
        expectOk(job("tcp")
                .args("-J-XX:MaxDirectMemorySize=64m")
                .program(ExtremesProgram.class, "threads")
                .run());
    }

    @Tag("slow")
    @Test
    void aContextThatIsStuckHoldsUpNoOther() {
        Command job = Command.jshmem("run", "-n", "3", "-Dspml=tcp").program(ExtremesProgram.class, "independent");
        assertThat(job.run().expectSuccess().outLines()).containsExactly("ok", "ok", "ok");
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void operationsAllocateNothing(String spml) {
        List<String> lines =
                job(spml).program(GarbageProgram.class).run().expectSuccess().outLines();
        assertThat(lines.getFirst()).startsWith("control ").isNotEqualTo("control 0");
        assertThat(lines.subList(1, lines.size())).isNotEmpty().allMatch(line -> line.endsWith(" 0"));
    }

    @Test
    void aStallSaysWhoWaitsForWhatAndWhereAndTheJobCarriesOn(@TempDir Path folder) throws IOException {
        Path release = folder.resolve("release");
        List<String> report = List.of(
                "element 3 of a symmetric long[4] to be EQ 7",
                "barrier",
                "PEs 0,2 have not arrived",
                "PE 2",
                "not waiting",
                "ExtremesProgram.stall(ExtremesProgram.java:");
        try (Running job = Command.java(
                        "-Dshmem_pes=3",
                        "-Dspml_shm_group_size=2",
                        "-Dshmem_stall_timeout=1s",
                        ExtremesProgram.class.getName(),
                        "stall",
                        release.toString())
                .start()) {
            job.awaitUntil("a stall report", () -> report.stream().allMatch(job.err()::contains));
            Files.createFile(release);
            assertThat(job.await().expectSuccess().outLines()).containsExactly("ok", "ok", "ok");
        }
    }

    @Tag("slow")
    @Timeout(600)
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void arraysTeamsAndContextsComeAndGoWithFlatMemoryAndDescriptors(String spml) {
        expectOk(job(spml)
                .program(ExtremesProgram.class, "soak", "100000")
                .limit(LONG_ENOUGH)
                .run());
    }

    private static Command job(String spml) {
        return Command.jshmem("run", "-n", "2", "-Dspml=" + spml).withFullJit();
    }

    private static void expectOk(Result result) {
        assertThat(result.expectSuccess().outLines()).containsExactly("ok", "ok");
    }
}
