package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.jshmem.tests.tasks.FarmProgram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The kill campaign's rounds with a journal of tasks. Every job that finishes must print the bits of an undisturbed one,
 * and leave no file. There is one round for every five of {@link KillCampaignTest}, and its number is its seed.
 */
@Tag("slow")
class TaskKillCampaignTest {
    private static final int FIRST = Integer.getInteger("campaign.first", 1);
    private static final int ROUNDS = Math.ceilDiv(Integer.getInteger("campaign.rounds", 20), 5);

    /** An undisturbed job would take about this long on any PE count, and saves every second. */
    private static final int JOB_MILLIS = 3600;

    private final String expected = FarmProgram.expectedBits();

    @TempDir
    Path folder;

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS) // Each wait within a round has its own short limit.
    void everyFinishedJobHasTheSameBits() {
        for (int seed = FIRST; seed < FIRST + ROUNDS; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            try {
                Result last = seed % 2 == 0 ? loseAHost(random) : killAndRunAgain(random);
                assertThat(last.expectSuccess().outLines())
                        .filteredOn(line -> line.startsWith("bits "))
                        .containsOnly(expected);
                assertThat(folder).isEmptyDirectory();
            } catch (AssertionError e) {
                throw new AssertionError("round " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    /** Kills a PE or the launcher of two jobs in turn, and then lets a third finish. */
    private Result killAndRunAgain(SplittableRandom random) {
        for (int kill = 0; kill < 2; kill++) {
            int pes = random.nextInt(1, 5);
            try (Running job = job(random, pes, "-n", "" + pes).start()) {
                Optional<ProcessHandle> pe = awaitMoment(job, pes, random);
                (random.nextInt(4) == 0 ? ProcessHandle.of(job.pid()) : pe).ifPresent(ProcessHandle::destroyForcibly);
                Result result = job.await();
                if (result.status() == 0) {
                    return result;
                }
                assertThat(result.err()).doesNotContain("journal");
            }
        }
        return job(random, 0, "-n", "" + random.nextInt(1, 5)).run();
    }

    private Result loseAHost(SplittableRandom random) {
        try (Running job = job(
                        random, 4, "-Dplm=local", "--host", "a:1,b:2,c:1", "--max-restarts", "1", "--min-pes", "2")
                .start()) {
            awaitMoment(job, 4, random).flatMap(ProcessHandle::parent).ifPresent(ProcessHandle::destroyForcibly);
            return job.await();
        }
    }

    /** Its tasks are slow enough to keep so many PEs busy. */
    private Command job(SplittableRandom random, int busyPes, String... options) {
        return Command.jshmem("run", "-J-Dmillis=" + busyPes * JOB_MILLIS / FarmProgram.TASKS)
                .args(random.nextBoolean() ? List.of("-Dspml=tcp") : List.of())
                .args(options)
                .program(FarmProgram.class)
                .in(folder);
    }

    /** Returns a random PE's process, unless it has ended, at a random moment of the job's first two thirds. */
    private static Optional<ProcessHandle> awaitMoment(Running job, int pes, SplittableRandom random) {
        String ready = job.awaitLines("ready ", pes).get(random.nextInt(pes));
        Optional<ProcessHandle> pe = job.offspring().stream()
                .filter(process -> ready.startsWith("ready " + process.pid() + " "))
                .findAny();
        Processes.pause(Duration.ofMillis(random.nextInt(JOB_MILLIS * 2 / 3)));
        return pe;
    }
}
