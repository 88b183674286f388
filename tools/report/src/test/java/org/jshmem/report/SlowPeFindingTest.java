package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.report.MadeUpPhase.COMPILED;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.RunConditions;
import org.jshmem.monitoring.profile.WaitKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Who is blamed, and what the author is told. Each PE has a host of its own, and the run lasts a second. */
class SlowPeFindingTest {
    private static final String BLAME = "PE 2 keeps the others waiting";

    @TempDir
    Path folder;

    private static MadeUpPhase pe() {
        return new MadeUpPhase();
    }

    private static MadeUpRun run(int pes, IntFunction<MadeUpPhase> phase) {
        return new MadeUpRun(pes, pe -> "node" + pe).phase("main", phase);
    }

    private static String text(List<Finding> findings) {
        return findings.stream()
                .map(finding -> finding.headline() + ". " + String.join(" ", finding.details()))
                .collect(Collectors.joining("\n"));
    }

    private String findings(MadeUpRun run) throws IOException {
        return text(PhaseView.whole(run.write(folder.resolve("run"), 1)).findings());
    }

    private String findings(IntFunction<MadeUpPhase> phase) throws IOException {
        return findings(run(4, phase));
    }

    @ParameterizedTest
    @CsvSource({
        "barrier,0,in barriers",
        "DoubleGrid.apply,1,for halos",
        "SparseMatrix.multiply,1,for halos",
        "PointLoop.forEach,1,for halos",
        "PointLoop.max,0,in loops' reductions",
        "drain,0,in drains",
        "freeMailbox,0,in drains",
        "Solver.solve,1,in solves",
        "Tasks.collect,0,in task farms",
        "DoubleGrid.sum,0,in other collectives",
        "finish,0,in finish()"
    })
    void namesTheSlowPeWhateverCallItHoldsUp(String routine, int halos, String phrase) throws IOException {
        for (int pes : new int[] {3, 4, 7}) {
            assertThat(findings(run(pes, pe -> {
                        long waited = pe == 2 ? 40 : 230;
                        return pe().calls(routine, 100, waited, halos * waited, 0);
                    })))
                    .isEqualTo(BLAME
                            + ". It waits 40 ms, and a typical PE 230 ms (23% of the time). The largest difference is in waiting "
                            + phrase
                            + ". It spends 190 ms more in the program's own code, outside loops, handlers and tasks. Give it less work,"
                            + " or see what else runs on node2.");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"WAIT_UNTIL", "LOCK", "MAILBOX"})
    void namesTheSlowPeWhateverWaitItCauses(WaitKind kind) throws IOException {
        assertThat(findings(pe -> pe().waiting(kind, pe == 2 ? 40 : 230))).startsWith(BLAME);
    }

    /** PE 2's neighbours wait for its halos, and so come last to the reduction. */
    @Test
    void doesNotBlameAPeThatWasItselfWaiting() throws IOException {
        assertThat(findings(pe -> pe == 2
                        ? pe().calls("reduce", 100, 30, 0, 0)
                        : pe == 0
                                ? pe().calls("reduce", 100, 500, 0, 0)
                                : pe().halos(499).calls("reduce", 100, 1, 0, 0)))
                .startsWith(BLAME)
                .hasLineCount(1);
    }

    @Test
    void findsItAmongPesThatAllWaitMuch() throws IOException {
        assertThat(findings(pe -> pe().halos(pe == 2 ? 800 : 900)))
                .contains(BLAME, "88% of their time waiting for halos", "Point loops exchange them 100 times");
    }

    @Test
    void blamesNobodyForSmallDifferences() throws IOException {
        assertThat(findings(pe -> pe().halos(400 + 30 * pe))).doesNotContain("keep");
        assertThat(findings(pe -> pe().lasting(50).halos(pe == 2 ? 0 : 10))).isEmpty();
        assertThat(findings(pe -> pe == 2 ? pe().lasting(800) : pe().halos(200)))
                .as("PE 2 only started late")
                .isEmpty();
        assertThat(findings(run(1, _ -> pe().handler(1000, 920).drains(0)))).isEmpty();
    }

    @Test
    void namesTheIdlePesWhenMostAreSlow() throws IOException {
        assertThat(findings(pe -> pe().halos(pe == 1 ? 800 : 20)))
                .isEqualTo(
                        "PE 1 has less work than the others. PE 1 waits 800 ms (80% of the time), and a typical PE 20 ms. Share the work more evenly.");
        assertThat(findings(pe -> pe().waiting(WaitKind.LOCK, pe == 1 ? 3000 : 20)))
                .doesNotContain("less work");
    }

    @Test
    void aPesQuietsAreItsOwnDoing() throws IOException {
        assertThat(findings(pe -> pe().waiting(pe == 2 ? WaitKind.QUIET : WaitKind.BARRIER, 600)))
                .contains(BLAME, "600 ms more in quiets");
    }

    @Test
    void saysWhyALoopIsSlowerOnIt() throws IOException {
        MadeUpPhase usual =
                pe().halos(600).loop("Heat.java:9", 1000, 300, COMPILED).loop("Heat.java:3", 1000, 50, COMPILED);

        assertThat(findings(pe -> pe != 2 ? usual : pe().loop("Heat.java:9", 1000, 900, COMPILED)))
                .contains(BLAME, "600 ms more in the loop at Heat.java:9", "about as many points");
        assertThat(findings(pe -> pe != 2 ? usual : pe().loop("Heat.java:9", 3000, 900, COMPILED)))
                .contains("It has 3,000 points, and a typical PE 1,000");
        assertThat(findings(pe ->
                        pe != 2 ? usual : pe().loop("Heat.java:9", 1000, 900, "not compiled: a debugger is attached")))
                .endsWith("Others compiled that loop, but not this PE: a debugger is attached.");
    }

    @Test
    void asksToSpreadMessagesOnlyIfTheyAreUneven() throws IOException {
        MadeUpPhase usual = pe().drains(800).handler(5000, 100);

        assertThat(findings(pe -> pe != 2 ? usual : pe().drains(5).handler(5000, 895)))
                .contains(BLAME, "795 ms more in the handler of mailbox 1 of Visit", "each takes longer")
                .doesNotContainIgnoringCase("spread");
        assertThat(findings(pe -> pe != 2 ? usual : pe().drains(5).handler(45_000, 895)))
                .contains("45,000 messages, and a typical PE 5,000. Spread the messages");
        assertThat(findings(_ -> usual))
                .contains("80% of their time waiting in drains")
                .doesNotContainIgnoringCase("spread");
        assertThat(findings(_ -> pe().waiting(WaitKind.MAILBOX, 800)))
                .contains("poll()")
                .doesNotContainIgnoringCase("spread");
        assertThat(findings(pe -> pe().flow(0, OperationKind.HANDLED_MESSAGE, pe == 2 ? 70_000 : 10_000, 8)
                        .flow(0, OperationKind.HALO, 1, 8)))
                .startsWith("PE 2 is the target of 78% of mailbox messages");
    }

    @Test
    void pointsToTheOperatorOfASolveAndToLongTasks() throws IOException {
        assertThat(findings(pe -> pe().calls("Solver.solve", 1, pe == 2 ? 10 : 700, 5, pe == 2 ? 890 : 200)))
                .contains(BLAME, "690 ms more in solves", "operator");
        assertThat(findings(pe -> pe == 2 ? pe().tasks(1, 990, 1) : pe().tasks(5, 200, 791)))
                .contains(BLAME, "It has 1 task, and a typical PE 5. Split the work");
    }

    @Test
    void tellsItsPartOfALibraryCallFromTheProgramsCode() throws IOException {
        assertThat(findings(pe -> pe().calls("DoubleGrid.writePng", 1, pe == 2 ? 0 : 500, 0, pe == 2 ? 600 : 100)))
                .contains(BLAME, "500 ms more on its own part of DoubleGrid.writePng");
    }

    @Test
    void namesAPeThatIsSlowAtTasksThoughNobodyWaits() throws IOException {
        assertThat(findings(pe -> pe().tasks(pe == 2 ? 10 : 99, 990, 1)))
                .startsWith(
                        "PE 2 takes longest for a task. It ran 10 tasks of 99 ms on average, and a typical PE 99 of 10 ms.");
        assertThat(findings(pe -> pe().tasks(70 + 10 * pe, 990, 1))).isEmpty();
    }

    @Test
    void inAPhaseItBlamesOnlyWhoTookPart() throws IOException {
        RecordedRun run = run(4, pe -> pe().lasting(pe == 2 ? 900 : 100))
                .phase("exchange", pe -> pe().lasting(pe == 2 ? 10 : 810).halos(pe == 2 ? 1 : 801))
                .phase("some", pe -> pe == 0 ? pe().lasting(1) : pe().halos(100))
                .write(folder.resolve("run"), 1);

        assertThat(text(PhaseView.ofPhase(run, "exchange").findings()))
                .contains(BLAME, "comes late from an earlier phase");
        assertThat(PhaseView.ofPhase(run, "some").findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "DoubleGrid.apply,1,use fewer PEs",
        "DoubleGrid.exchangeHalos,1,withHalos",
        "PointLoop.sum,0,Reduce less often",
        "Solver.solve,1,preconditioner",
        "Tasks.reduce,0,Join small farms",
        "drain,0,Send more between two drains"
    })
    void evenWaitsGetAdviceInTheProgramsOwnTerms(String routine, int halos, String advice) throws IOException {
        assertThat(findings(_ -> pe().calls(routine, 100, 600, halos * 600L, 0)))
                .contains("The longest is " + routine + ", with 100 calls", advice)
                .doesNotContain("waitUntil", "Even out", "collectives", "CPU");
    }

    @Test
    void asksForShorterTasksOnlyIfPesIdleAtTheEndOfAFarm() throws IOException {
        assertThat(findings(_ -> pe().tasks(3, 400, 600))).contains("shorter tasks");
        assertThat(findings(_ -> pe().calls("Tasks.reduce", 1, 600, 0, 400)))
                .contains("in task farms")
                .doesNotContain("shorter tasks");
    }

    @Test
    void givesNoSecondAdviceOnAWaitThatTheSlowPeExplains() throws IOException {
        assertThat(findings(pe -> pe().halos(200).drains(pe == 2 ? 10 : 300).handler(9, pe == 2 ? 300 : 10)))
                .startsWith(BLAME)
                .hasLineCount(1);
    }

    @Test
    void saysWhenPesShareCpus() throws IOException {
        RunConditions crowded = new RunConditions(true, true, "");

        assertThat(findings(run(4, _ -> pe().halos(600)).under(_ -> crowded)))
                .contains("PEs 0-3 took turns on too few CPUs");
        assertThat(findings(run(4, pe -> pe().halos(pe == 2 ? 0 : 600)).under(_ -> crowded)))
                .contains(BLAME, "fewer PEs on node2");
    }

    @Test
    void pointsOutALongLoopThatWasNotCompiledAndLongSaves() throws IOException {
        String plain = "not compiled: line 12 calls List.add";

        assertThat(findings(_ -> pe().loop("Heat.java:9", 1000, 800, plain)))
                .isEqualTo(
                        "80% of the time goes to the loop at Heat.java:9, which was not compiled. The reason: line 12 calls List.add.");
        assertThat(findings(_ -> pe().loop("Heat.java:9", 1000, 100, plain).loop("Heat.java:3", 9, 800, COMPILED)))
                .isEmpty();
        assertThat(findings(
                        _ -> pe().loop("Heat.java:9", 10, 800, "not compiled: it has run too briefly to repay that")))
                .isEmpty();
        assertThat(findings(_ -> pe().calls("checkpointSave", 4, 20, 0, 780)))
                .startsWith("Saving checkpoints takes 80% of the time. That is 4 saves of 200 ms");
    }
}
