package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.jshmem.tests.harness.SmallDisk;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Farms in processes of their own. */
class TaskJobsTest {
    @TempDir
    Path folder;

    private Command threads(String... properties) {
        return Command.java(properties).args(FarmProgram.class.getName()).in(folder);
    }

    @Test
    void aJournalOfFormat1StillServesButOnlyWithItsArguments() throws IOException {
        Path kept = Checkout.ROOT.resolve("tests/src/test/resources/journals/1");
        try (Stream<Path> files = Files.walk(kept)) {
            for (Path file : files.toList()) {
                Files.copy(
                        file,
                        folder.resolve("journal").resolve(kept.relativize(file).toString()));
            }
        }
        assertThat(threads().args("other").run().expectFailure().err()).contains("with other program arguments");
        assertThat(threads("-Dshmem_pes=3").run().expectSuccess().outLines())
                .contains(FarmProgram.expectedBits(), "ran 0");
        assertThat(folder).isEmptyDirectory();
    }

    @Tag("slow")
    @Test
    void aSecondJobIsRefusedButARestartShutsItsEarlierAttemptOut() throws IOException {
        String variable = "JSHMEM_JOB_ATTEMPT";
        try (Running survivor = threads("-Dmillis=50", "-Dshmem_pes=2")
                .env(variable, "0123456789abcdef-0")
                .start()) {
            survivor.awaitUntil("results", () -> hasResults(folder));
            survivor.signal("STOP");
            assertThat(threads().run().expectFailure().err()).contains("another job is using that folder");

            Result restart =
                    threads("-Dhalt=true").env(variable, "0123456789abcdef-1").run();
            assertThat(restart.outLines())
                    .contains(FarmProgram.expectedBits())
                    .doesNotContain("ran " + FarmProgram.TASKS);
            survivor.signal("CONT");
            assertThat(survivor.await().expectFailure().err()).contains("cannot use the journal");
        }
        assertThat(threads().run().expectSuccess().outLines()).contains(FarmProgram.expectedBits(), "ran 0");
        assertThat(folder).isEmptyDirectory();
    }

    static boolean hasResults(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.anyMatch(file ->
                    file.toString().endsWith(".results") && file.toFile().length() > 0);
        } catch (IOException | UncheckedIOException _) {
            // A file was replaced meanwhile.
            return false;
        }
    }

    /** Never ends, unless the disk fills. */
    public static final class DiskFillingProgram {
        public static void main(String[] args) {
            Shmem.run(shmem -> {
                try {
                    shmem.world().tasks(1_000_000).journal(Path.of(args[0])).collect(byte[].class, _ -> {
                        Thread.sleep(5);
                        return new byte[10_000];
                    });
                } catch (ShmemException e) {
                    IO.println(e.getMessage());
                }
            });
        }
    }

    @Tag("slow")
    @Test
    void aFullDiskThrowsOnAllPes() {
        Command job = Command.jshmem("run", "-n", "3", "-Dspml=tcp").program(DiskFillingProgram.class, folder + "/j");
        assertThat(SmallDisk.at(folder, "64k", job).run().expectSuccess().outLines())
                .hasSize(3)
                .allMatch(line -> line.contains("cannot use the journal") && line.contains("No space left"));
    }

    @Tag("slow")
    @Test
    void aLongFarmShowsItsProgressAndAProfileItsTasks() throws IOException {
        Result result = Command.jshmem("run", "-n", "3", "-Dtasks_progress=on", "--profile", "out")
                .program(SleepingProgram.class)
                .in(folder)
                .run()
                .expectSuccess();
        assertThat(result.err())
                .containsPattern("\\[Kjshmem: \\d+ of 1,000 tasks done, about \\d+ s left\r")
                .containsPattern("Tasks, per PE.*\n +tasks +333 .*\n +busy .*\n +idle ");
        List<String> rows = Files.readAllLines(folder.resolve("out/profile.tasks.csv"));
        assertThat(rows.stream()
                        .skip(1)
                        .mapToLong(row -> Long.parseLong(row.split(",")[3]))
                        .sum())
                .isEqualTo(1000);
    }

    /** Takes over three seconds on three PEs. */
    public static final class SleepingProgram {
        public static void main(String[] args) {
            Shmem.run(shmem -> shmem.world().tasks(1000).forEach(_ -> Thread.sleep(10)));
        }
    }
}
