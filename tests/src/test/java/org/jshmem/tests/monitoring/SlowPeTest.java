package org.jshmem.tests.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.tests.monitoring.SlowPeProgram.MESSAGES;
import static org.jshmem.tests.monitoring.SlowPeProgram.SIDE;
import static org.jshmem.tests.monitoring.SlowPeProgram.STEPS;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import org.jshmem.Counters;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.data.DoubleGrid;
import org.jshmem.report.RecordedRun;
import org.jshmem.report.Report;
import org.jshmem.report.RunFiles;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.monitoring.SlowPeProgram.SlowPart;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Profiles of real programs. Counts are exact, and times are held only to bounds that no load can break. */
class SlowPeTest {
    /** In all steps together, far more than the PEs of a warm JVM differ by. */
    private static final Duration LONG_SLEEP = Duration.ofMillis(150);

    /** Gives a fake host a name and an RDMA device of its own. */
    private static final String WITH_DEVICE = """
            hostname "$1" && shift && mount -t tmpfs none /sys/class
            port=/sys/class/infiniband/mlx5_0/ports/1
            mkdir -p $port && echo '4: ACTIVE' >$port/state && exec "$@"
            """;

    @TempDir
    Path folder;

    private String summary(SlowPart part, int pes, String spml, Duration sleep) {
        return summary(pes, spml, shmem -> new SlowPeProgram(shmem, part, sleep).runWarm());
    }

    private String summary(int pes, String spml, Shmem.Program program) {
        Shmem.builder()
                .pes(pes)
                .set("spml", spml)
                .set("monitoring_filename", folder.resolve("run").toString())
                .run(program);
        RecordedRun run = RecordedRun.read(RunFiles.find(folder));
        return Report.write(run, EnumSet.of(Report.ReportFormat.SUMMARY, Report.ReportFormat.CSV), folder)
                .summary();
    }

    /** Adds up a column of the rows of a table that have some text. */
    private long total(String table, String having, int column) throws IOException {
        return Files.readAllLines(folder.resolve("run." + table + ".csv")).stream()
                .skip(1)
                .filter(row -> row.matches(".*" + having + ".*"))
                .mapToLong(row -> Long.parseLong(row.split(",")[column]))
                .sum();
    }

    @ParameterizedTest
    @CsvSource({
        "LOOP_BODY,3,tcp,point loops",
        "HANDLER,3,shm,handlers",
        "HANDLER,4,tcp,handlers",
        "OPERATOR,4,shm,solves",
        "BETWEEN_DRAINS,3,shm,other code"
    })
    void aSleepCountsAsWorkInItsPlaceAndNoMomentCountsTwice(SlowPart part, int pes, String spml, String place)
            throws IOException {
        Duration sleep = Duration.ofMillis(10);
        summary(part, pes, spml, sleep);

        assertThat(total("time", "main," + (pes - 1) + ",.*,working," + place, 5))
                .isGreaterThanOrEqualTo(STEPS * sleep.toNanos());
        for (int pe = 0; pe < pes; pe++) {
            assertThat(total("time", "main," + pe + ",", 5))
                    .isEqualTo(total("waits", "main," + pe + ",.*,collective,", 6));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"LOOP_BODY", "HANDLER", "OPERATOR", "TASK"})
    void aJobOfOnePeNeverWaits(SlowPart part) {
        assertThat(summary(part, 1, "shm", Duration.ofMillis(2)))
                .contains("No PE waited.")
                .doesNotContain("waiting");
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void countsMessagesHalosAndPointsAsTheProgramDoes(String spml) throws IOException {
        assertThat(summary(SlowPart.HANDLER, 3, spml, Duration.ZERO))
                .containsPattern("mailbox messages +90,000 +703 KiB");
        assertThat(total("work", "main,1,.*,handler,the handler of mailbox 2 of Visit", 5))
                .isEqualTo(3L * STEPS * MESSAGES);

        assertThat(summary(SlowPart.LOOP_BODY, 3, spml, Duration.ZERO))
                .containsPattern("halos +40 ")
                .containsPattern("at SlowPeProgram.java:\\d+ .* no ")
                .doesNotContain("signal", "waitUntil");
        assertThat(total("work", ",loop,", 5)).isEqualTo((long) STEPS * SIDE * SIDE);
    }

    @Test
    void messagesAndHalosOfATeamCountForItsPesInTheWorld() throws IOException {
        String summary = summary(3, "shm", shmem -> {
            Team team = shmem.world().splitStrided(2, -1, 2).orElse(null);
            if (team != null) {
                Mailbox<String> mail = team.newMailbox(String.class);
                mail.onMessage((_, _) -> {});
                if (team.myPe() == 0) {
                    mail.send("x".repeat(5000), 1);
                }
                mail.drain();
                DoubleGrid.builder(team, 8, 8).build().exchangeHalos();
                assertThat(shmem.monitor().counters().count(Counters.Operation.HALO, 3 - shmem.myPe()))
                        .isOne();
            }
        });

        assertThat(summary).contains("Busiest pairs: 2 -> 1 (5.0 KiB), 1 -> 2 (");
        assertThat(total("traffic", "main,1,[^,]*,2,.*,handled_message,", 7)).isOne();
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"always,yes,compiled: ", "auto,no,too briefly"})
    void saysWhetherEachLoopWasCompiled(String mode, String compiled, String outcome) {
        String summary = Command.jshmem(
                        "run", "-n", "1", "-Dloops_compile=" + mode, "-Dmonitoring_trace=0", "--profile", "out")
                .program(SlowPeProgram.class, "BETWEEN_STENCILS", "0")
                .withFullJit()
                .in(folder)
                .run()
                .expectSuccess()
                .err();

        assertThat(summary).containsPattern("of DoubleGrid's stencils .* " + compiled + " ");
        assertThat(folder.resolve("out/profile.work.csv")).content().contains(outcome);
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "LOOP_BODY,4,shm,in the loop at SlowPeProgram.java:",
        "BETWEEN_LOOPS,3,tcp,in the program",
        "BETWEEN_STENCILS,4,shm,in the program",
        "HANDLER,3,shm,in the handler of mailbox 2 of Visit",
        "HANDLER,4,tcp,in the handler of mailbox 2 of Visit",
        "BETWEEN_DRAINS,4,shm,in the program",
        "OPERATOR,3,tcp,in solves"
    })
    void namesTheSlowPeAndWhereItIsSlow(SlowPart part, int pes, String spml, String where) {
        assertThat(summary(part, pes, spml, LONG_SLEEP))
                .contains("PE " + (pes - 1) + " keeps the others waiting", " more " + where)
                .doesNotContain("waitUntil", "Spread");
    }

    @Tag("slow")
    @Test
    void namesThePeThatIsSlowAtTasks() {
        assertThat(summary(SlowPart.TASK, 3, "shm", LONG_SLEEP.dividedBy(2))).contains("PE 2 takes longest for a task");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"LOOP_BODY,halos", "HANDLER,mailbox messages"})
    void namesTheSlowPeAndTheUnusedRdmaDevicesOfSeveralHosts(SlowPart part, String traffic) throws IOException {
        assumeTrue(Command.of("unshare", "-mu", "true").run().status() == 0, "it takes root to give a host a name");
        Path script = Files.writeString(folder.resolve("with-device"), WITH_DEVICE);

        String summary = Command.jshmem("run", "--host", "a:2,b:1", "-Dmonitoring_trace=0", "--profile", "out")
                .args(FakeHosts.options(folder, "wrapper=\"unshare -mu sh " + script + " $host\""))
                .args("-Dspml=tcp")
                .program(SlowPeProgram.class, part.name(), "300")
                .in(folder)
                .run()
                .expectSuccess()
                .err();

        assertThat(summary)
                .contains("3 PEs on 2 hosts", "PE 2 keeps the others waiting", "a has mlx5_0", "-Dspml=shm,ofi")
                .containsPattern(traffic + " .*KiB +[\\d.]+ KiB\n");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "LOOP_BODY,waiting for halos in the loop at SlowPeProgram.java:,working in the loop at SlowPeProgram.java:",
        "BETWEEN_STENCILS,waiting for halos in the loop of DoubleGrid's stencils in DoubleGrid.apply,not in a wait or collective",
        "HANDLER,in drain (waited,working in the handler of mailbox 1 of Visit in drain.",
        "OPERATOR,waiting for halos in the loop of DoubleGrid's stencils in Solver.iterate,working in Solver.iterate.",
        "TASK,waiting in Tasks.forEach (waited,working in Tasks.forEach."
    })
    void aHungJobSaysWhatEachPeWasIn(SlowPart part, String waiting, String stuck) {
        String summary = Command.jshmem(
                        "run", "-n", "2", "-Dplm_sigkill_timeout=60s", "-Dmonitoring_trace=0", "--profile", "out")
                .program(SlowPeProgram.class, part.name(), "hang")
                .in(folder)
                .run()
                .err();

        assertThat(summary).contains("PE 0 was " + waiting, "PE 1 was " + stuck);
    }
}
