package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.jshmem.tests.faults.VictimProgram.Moment;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a random PE, or the launcher, at a random moment. No round may hang, leak, crash a JVM or lose a checkpoint.
 * Each round runs on a random PE count, and restores what the round before saved on its own. Each round's number is
 * its seed; -Dcampaign.first and -Dcampaign.rounds choose them.
 */
@Tag("slow")
class KillCampaignTest {
    private static final int FIRST = Integer.getInteger("campaign.first", 1);
    private static final int ROUNDS = Integer.getInteger("campaign.rounds", 20);
    private static final int LAUNCHER = -1;
    private static final int MAX_PES = 4;

    /** Its target is a rank, or {@link #LAUNCHER}. */
    private record Round(int seed, Moment moment, int pes, int target, String transport, Duration delay) {
        static Round of(int seed) {
            SplittableRandom random = new SplittableRandom(seed);
            Moment moment = Moment.values()[seed % Moment.values().length];
            int millis = random.nextInt(
                    switch (moment) {
                        case START_UP -> 700;
                        case FINISH -> 20;
                        default -> 200;
                    });
            int pes = random.nextInt(1, MAX_PES + 1);
            return new Round(
                    seed,
                    moment,
                    pes,
                    random.nextInt(LAUNCHER, pes),
                    random.nextBoolean() ? "shm" : "tcp",
                    Duration.ofMillis(millis));
        }
    }

    /** A checkpoint of symmetric arrays is kept for each PE count, and one that restores on any for all. */
    private final long[] lastSymmetric = new long[MAX_PES + 1];

    private long lastElastic;

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS) // Each wait within a round has its own short limit.
    void nothingHangsLeaksCrashesOrIsLost(@TempDir Path folder) throws IOException {
        Scene scene = new Scene(folder);
        for (int seed = FIRST; seed < FIRST + ROUNDS; seed++) {
            Round round = Round.of(seed);
            try {
                play(scene, round);
            } catch (AssertionError e) {
                throw new AssertionError(round + ": " + e.getMessage(), e);
            }
        }
        Result last =
                scene.run().program(VictimProgram.class, "FINISH", "checkpoint").run();
        assertThat(steps(last.expectSuccess(), "restored ", 1)).hasSize(Scene.PES);
        checkCheckpoints(last, Scene.PES);
    }

    private void play(Scene scene, Round round) throws IOException {
        try (Running job = scene.run(round.pes, "-Dspml=" + round.transport)
                .program(VictimProgram.class, round.moment.name(), "checkpoint")
                .withFullJit()
                .start()) {
            ProcessHandle target = find(job, round.pes, round.target);
            if (round.moment != Moment.START_UP) {
                job.awaitLines("ready ", round.pes);
            }
            job.offspring();
            Processes.pause(round.delay);
            long killed = System.nanoTime();
            target.destroyForcibly();

            Result result = job.await();
            long ended = System.nanoTime();
            scene.expectNothingLeft(job);
            System.out.printf(
                    "%s: status %d after %d ms, all gone after %d ms%n",
                    round, result.status(), (ended - killed) / 1_000_000, (System.nanoTime() - killed) / 1_000_000);
            checkReport(round, result);
            checkCheckpoints(result, round.pes);
        }
    }

    /** Waits until all PEs' processes exist. */
    private static ProcessHandle find(Running job, int pes, int target) {
        job.awaitUntil("all PEs", () -> pes(job).size() == pes);
        return target == LAUNCHER
                ? ProcessHandle.of(job.pid()).orElseThrow()
                : pes(job).stream()
                        .filter(pe -> Processes.environment(pe).contains("JSHMEM_JOB_RANK=" + target))
                        .findFirst()
                        .orElseThrow();
    }

    private static List<ProcessHandle> pes(Running job) {
        return job.offspring().stream()
                .filter(process -> process.info().command().orElse("").endsWith("/java"))
                .filter(process ->
                        Processes.environment(process).stream().anyMatch(v -> v.startsWith("JSHMEM_JOB_RANK=")))
                .toList();
    }

    private static void checkReport(Round round, Result result) {
        // A job that is finishing may outrun the kill.
        if (round.moment == Moment.FINISH && result.status() == 0) {
            return;
        }
        result.expectStatus(137);
        if (round.target != LAUNCHER) {
            // The moment is an argument, so a restore may warn that the last round had others.
            assertThat(result.err().replaceAll("jshmem: warning: .* other arguments.*\n", ""))
                    .startsWith("jshmem: PE " + round.target + " ")
                    .containsOnlyOnce("jshmem: ")
                    .doesNotContain("Exception");
        }
    }

    private void checkCheckpoints(Result result, int pes) {
        lastSymmetric[pes] = checkCheckpoint(result, 1, lastSymmetric[pes]);
        lastElastic = checkCheckpoint(result, 2, lastElastic);
    }

    /** Returns the last step that is known to be saved. */
    private static long checkCheckpoint(Result result, int column, long lastSaved) {
        assertThat(steps(result, "restored ", column))
                .allMatch(step -> step >= lastSaved, "at least step " + lastSaved);
        return steps(result, "saved ", column).reduce(lastSaved, Math::max);
    }

    private static LongStream steps(Result result, String prefix, int column) {
        return result.outLines().stream()
                .filter(line -> line.startsWith(prefix))
                .mapToLong(line -> Long.parseLong(line.split(" ")[column]));
    }
}
