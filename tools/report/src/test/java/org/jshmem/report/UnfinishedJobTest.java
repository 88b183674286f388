package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.report.MadeUpRun.MILLIS;
import static org.jshmem.report.MadeUpRun.flow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.FileKind;
import org.jshmem.monitoring.profile.FileOrigin;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceEvent;
import org.jshmem.monitoring.trace.TraceWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnfinishedJobTest {
    private static final String REASON = "the job ran into its --timeout of 1 s";

    @TempDir
    Path folder;

    /** In a job that finished, PE 0 would be told to do less. */
    private static MadeUpRun allWaitForPe0(int pes) {
        return new MadeUpRun(pes, _ -> "node").phase("main", _ -> List.of(), pe -> pe == 0 ? 1 : 900);
    }

    private String summary() {
        return TextSummary.of(RecordedRun.read(RunFiles.find(folder)));
    }

    private TraceWriter trace(int pe, int pes) throws IOException {
        Path file = FileKind.TRACE.of(folder.resolve("run"), pe);
        return TraceWriter.create(file, TraceWriter.MIN_BYTES, new FileOrigin(1, pe, pes, 0), "node", 0);
    }

    @Test
    void saysWhyAndWhereEachPeStoodInPlaceOfAdviceOnWaits() throws IOException {
        allWaitForPe0(5)
                .endedEarly(pe -> switch (pe) {
                    case 0 -> new EarlyEnd(REASON, false, "", "", 0);
                    case 4 -> new EarlyEnd(REASON, false, "reduce", "team 0,4", 700 * MILLIS);
                    default -> new EarlyEnd(REASON, false, "barrier", "world", (800 + pe) * MILLIS);
                })
                .write(folder.resolve("run"), 1);

        assertThat(summary())
                .startsWith("run: 5 PEs on 1 host, 1.0 s, not finished\n")
                .endsWith("""
                Findings
                  * The job did not finish.
                    The reason: the job ran into its --timeout of 1 s.
                    PE 0 was not in a wait or collective.
                    PE 4 was in reduce on team 0,4 (waited 700 ms).
                    PEs 1-3 were in barrier (waited up to 803 ms).
                """);
    }

    @Test
    void tellsThePeThatEndedTheJobFromThoseThatWereComputing() throws IOException {
        allWaitForPe0(3)
                .endedEarly(pe -> new EarlyEnd("PE 1 called globalExit(0)", pe == 1, "", "", 0))
                .write(folder.resolve("run"), 1);

        assertThat(summary()).contains("PE 1 was the one that ended the job.", "PEs 0,2 were not in a wait");
    }

    @Test
    void keepsTheAdviceOnTrafficThatMayHaveMadeItSlow() throws IOException {
        new MadeUpRun(2, pe -> "node" + pe)
                .phase("main", pe -> List.of(flow(1 - pe, OperationKind.GET, 500, 8)), _ -> 1)
                .endedEarly(_ -> new EarlyEnd(REASON, false, "", "", 0))
                .write(folder.resolve("run"), 1);

        assertThat(summary()).contains("The job did not finish", "use getAll or a mailbox");
    }

    /** Release 1.0.0 recorded no position, and a PE that is killed writes no profile. */
    @Test
    void claimsOnlyWhatATraceShowsWhereAProfileDoesNotSay() throws IOException {
        allWaitForPe0(3).endedEarly(_ -> null).write(folder.resolve("run"), 1);
        TraceWriter closed = trace(1, 3);
        closed.append(EventCategory.COLLECTIVE, "barrier", "world", -1, 0, 5, TraceEvent.BEGUN);
        closed.append(EventCategory.COLLECTIVE, "barrier", "world", -1, 0, 5, 900 * MILLIS);
        closed.close();
        Files.delete(folder.resolve("run.2.jprof"));
        TraceWriter killed = trace(2, 3);
        killed.append(EventCategory.COLLECTIVE, "drain", "world", -1, 0, 5, TraceEvent.BEGUN);
        killed.append(EventCategory.WAIT, "send", "", -1, 0, 7, TraceEvent.BEGUN);
        killed.append(EventCategory.WAIT, "send", "", -1, 0, 7, 2);

        assertThat(RecordedRun.read(RunFiles.find(folder)).warnings())
                .anyMatch(text -> text.contains("may leave out the wait"));
        assertThat(summary()).endsWith("""
                  * The job did not finish.
                    PE 0 was at a place that was not recorded.
                    PE 1 was in or after barrier (waited 900 ms).
                    PE 2 was in drain.
                """);
    }

    @Test
    void namesLoopsHandlersSolvesAndTasks() throws IOException {
        String loop = "the loop at Heat.java:9";
        allWaitForPe0(5)
                .endedEarly(pe -> switch (pe) {
                    case 0 ->
                        new EarlyEnd(
                                REASON,
                                false,
                                "halos",
                                "world",
                                700 * MILLIS,
                                false,
                                List.of("PointLoop.forEach", loop));
                    case 1 ->
                        new EarlyEnd(REASON, false, "PointLoop.forEach", "world", 700 * MILLIS, true, List.of(loop));
                    case 2 -> new EarlyEnd(REASON, false, "Solver.solve", "team 2-3", 700 * MILLIS, false, List.of());
                    case 3 ->
                        new EarlyEnd(REASON, false, "lock", "world", 700 * MILLIS, false, List.of("Tasks.reduce"));
                    default -> new EarlyEnd(REASON, true, "Tasks.reduce", "world", 700 * MILLIS, true, List.of());
                })
                .write(folder.resolve("run"), 1);

        assertThat(summary()).endsWith("""
                    PE 0 was waiting for halos in the loop at Heat.java:9 (waited 700 ms).
                    PE 1 was working in the loop at Heat.java:9.
                    PE 2 was waiting in Solver.solve on team 2-3 (waited 700 ms).
                    PE 3 was in lock in Tasks.reduce (waited 700 ms).
                    PE 4 was the one that ended the job.
                """);
    }

    @Test
    void theTraceOfAKilledPeNamesThemToo() throws IOException {
        TraceWriter inHandler = trace(0, 3);
        inHandler.append(EventCategory.COLLECTIVE, "drain", "world", -1, 0, 5, TraceEvent.BEGUN);
        inHandler.append(EventCategory.WORK, "the handler of mailbox 1 of Visit", "", -1, 0, 6, TraceEvent.BEGUN);
        TraceWriter inLoop = trace(1, 3);
        inLoop.append(EventCategory.WORK, "the loop at Heat.java:9", "", -1, 0, 5, TraceEvent.BEGUN);
        inLoop.append(EventCategory.COLLECTIVE, "PointLoop.forEach", "world", -1, 0, 6, TraceEvent.BEGUN);
        inLoop.append(EventCategory.WAIT, "halos", "", -1, 0, 7, TraceEvent.BEGUN);
        TraceWriter inSolve = trace(2, 3);
        inSolve.append(EventCategory.COLLECTIVE, "Solver.solve", "world", -1, 0, 5, TraceEvent.BEGUN);
        inSolve.append(EventCategory.WAIT, "collective", "", -1, 0, 6, TraceEvent.BEGUN);

        assertThat(summary())
                .contains(
                        "PE 0 was working in the handler of mailbox 1 of Visit in drain.",
                        "PE 1 was waiting for halos in the loop at Heat.java:9.",
                        "PE 2 was waiting in Solver.solve.");
    }

    @Test
    void tracesAloneTellWhetherItFinished() throws IOException {
        TraceWriter trace = trace(0, 1);
        trace.append(EventCategory.WAIT, "lock", "", -1, 0, 5, TraceEvent.BEGUN);
        assertThat(summary()).contains("The job did not finish", "PE 0 was in lock.");

        trace.append(EventCategory.WAIT, "lock", "", -1, 0, 5, 1);
        trace.close();
        assertThat(summary()).isEqualTo("run: 1 PE on 1 host, with traces but no counts\n");
    }

    @Test
    void staysShortWhenEveryPeStoodSomewhereElse() throws IOException {
        allWaitForPe0(11)
                .endedEarly(pe -> new EarlyEnd(REASON, false, "barrier", "team " + pe, 0))
                .write(folder.resolve("run"), 1);

        assertThat(summary()).endsWith("PE 7 was in barrier on team 7.\n    The other PEs were in 3 more places.\n");
    }
}
