package org.jshmem.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.monitoring.profile.OperationKind.ATOMIC;
import static org.jshmem.monitoring.profile.OperationKind.FETCHING_ATOMIC;
import static org.jshmem.monitoring.profile.OperationKind.GET;
import static org.jshmem.monitoring.profile.OperationKind.GET_NBI;
import static org.jshmem.monitoring.profile.OperationKind.PUT;
import static org.jshmem.report.MadeUpRun.flow;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.RunConditions;
import org.jshmem.monitoring.profile.WaitKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** PEs 0 and 1 share a host, and so do 2 and 3: PE {@code n ^ 1} is near and {@code n ^ 2} is far. */
class FindingsTest {
    @TempDir
    Path folder;

    private List<String> headlines(IntFunction<List<PeerTraffic>> flows, IntFunction<Integer> barrierMillis)
            throws IOException {
        RecordedRun run = new MadeUpRun(4, pe -> "node" + pe / 2)
                .phase("main", flows, barrierMillis)
                .write(folder.resolve("run"), 1);
        return PhaseView.whole(run).findings().stream().map(Finding::headline).toList();
    }

    private String summaryOf(MadeUpRun run) throws IOException {
        return TextSummary.of(run.write(folder.resolve("run"), 1));
    }

    private List<String> ofTraffic(IntFunction<List<PeerTraffic>> flows) throws IOException {
        return headlines(flows, _ -> 10);
    }

    private List<String> ofBarriers(Integer... millis) throws IOException {
        return headlines(_ -> List.of(), pe -> millis[pe]);
    }

    @Test
    void aSoundRunHasNone() throws IOException {
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 1, GET, 1_000_000, 8), flow(pe ^ 2, GET_NBI, 100_000, 8))))
                .isEmpty();
        assertThat(ofBarriers(100, 110, 90, 70)).isEmpty();
        assertThat(ofBarriers(20, 20, 20, 1)).isEmpty();
    }

    @Test
    void namesWhoIsLate() throws IOException {
        assertThat(ofBarriers(200, 210, 190, 2)).containsExactly("PE 3 keeps the others waiting");
        assertThat(ofBarriers(4, 210, 190, 2)).containsExactly("PEs 0,3 keep the others waiting");
    }

    @ParameterizedTest
    @CsvSource({"reduce,ALL_TO_ALL", "inscan,ALL_TO_ALL", "broadcast,ONE_TO_ALL", "gather,ALL_TO_ONE"})
    void namesWhoIsLateInAnyCollectiveThatMovesData(String routine, CollectivePattern shape) throws IOException {
        RecordedRun run = new MadeUpRun(4, _ -> "node")
                .phase("main", _ -> List.of(), routine, shape, pe -> pe == 1 ? 2 : 200)
                .write(folder.resolve("run"), 1);

        assertThat(PhaseView.whole(run).findings())
                .map(Finding::headline)
                .containsExactly("PE 1 keeps the others waiting");
    }

    @Test
    void saysWhereTheTimeGoes() throws IOException {
        assertThat(ofBarriers(600, 600, 600, 600)).containsExactly("PEs spend 60% of their time waiting in barriers");
    }

    @Test
    void addsUpWaitsOfWhichNoneIsLargeAlone() throws IOException {
        MadeUpRun run = new MadeUpRun(3, _ -> "node")
                .waits("main", Map.of(WaitKind.BARRIER, 220, WaitKind.LOCK, 230, WaitKind.WAIT_UNTIL, 210));

        assertThat(summaryOf(run))
                .containsPattern("total +660 ms \\(66%\\)")
                .contains(
                        "PEs spend 66% of their time waiting.",
                        "That is 23% for locks, 22% in barriers, 21% in waitUntil.",
                        "Start with locks. Hold locks briefly");
    }

    @Test
    void finishIsNoCollectiveAndOnePeIsNoPair() throws IOException {
        MadeUpRun run = new MadeUpRun(3, _ -> "node")
                .phase(
                        "main",
                        pe -> List.of(flow(0, PUT, 1, pe == 0 ? 8192 : 8)),
                        "finish",
                        CollectivePattern.NONE,
                        pe -> pe == 0 ? 0 : 900);

        assertThat(summaryOf(run))
                .contains(
                        "PE 0 keeps the others waiting",
                        "waiting in finish()",
                        "Busiest pairs: 1 -> 0 (8 bytes), 2 -> 0 (8 bytes)\n")
                .doesNotContain("collective");
    }

    /** Each phase has ten calls. */
    @ParameterizedTest
    @CsvSource({
        "reduce,5,Make fewer of these calls",
        "reduce,1,All PEs wait about as long",
        "malloc,5,outside loops",
        "malloc,1,mostly start-up",
        "drain,5,Send more between two drains",
        "DoubleGrid.build,1,mostly start-up",
        "checkpointSave,1,Save less often"
    })
    void fitsItsAdviceToTheCollective(String routine, int phases, String advice) throws IOException {
        MadeUpRun run = new MadeUpRun(3, _ -> "node");
        for (int phase = 0; phase < phases; phase++) {
            run.phase("phase " + phase, _ -> List.of(), routine, CollectivePattern.NONE, _ -> 500);
        }

        assertThat(summaryOf(run)).contains("50% of their time waiting", "The longest is " + routine, advice);
    }

    @Test
    void pointsManySmallUpdatesToAMailbox() throws IOException {
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, PUT, 25_000, 8))))
                .containsExactly("100% of puts over TCP are 8 bytes: use a mailbox, or put whole blocks");
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, ATOMIC, 25_000, 8))))
                .containsExactly("100% of atomics over TCP are 8 bytes: use addAll or a mailbox");
    }

    @Test
    void tellsARunOnOneHostWhatItsSmallGetsWouldCostOnSeveral() throws IOException {
        MadeUpRun run = new MadeUpRun(2, _ -> "node")
                .phase("main", pe -> List.of(flow(1 - pe, GET, 50_000, 8), flow(pe, PUT, 1_000_000, 8)), _ -> 1);

        assertThat(summaryOf(run))
                .contains("100% of gets to other PEs are 8 bytes: use getAll or a mailbox", "cheap on one host")
                .doesNotContain("of puts");
    }

    @Test
    void findsSmallRoundTrips() throws IOException {
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, GET, 92, 8), flow(pe ^ 3, GET, 8, 4096))))
                .containsExactly("92% of gets over TCP are 8 bytes: use getAll or a mailbox");
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, GET, 100, 12))))
                .containsExactly("100% of gets over TCP are under 128 bytes: use getAll or a mailbox");
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, FETCHING_ATOMIC, 500, 8))))
                .containsExactly("2,000 fetching atomics over TCP each wait for a round trip");
    }

    @Test
    void findsAHotTarget() throws IOException {
        assertThat(ofTraffic(pe -> pe == 2 ? List.of() : List.of(flow(2, ATOMIC, 1000, 8))))
                .containsExactly("PE 2 is the target of 100% of one-sided operations");
    }

    @Test
    void pointsToRdmaOnlyIfTcpJoinsHostsThatAllHaveADevice() throws IOException {
        RunConditions device = new RunConditions(true, false, "mlx5_0");
        RunConditions none = new RunConditions(true, false, "");
        MadeUpRun twoHosts = new MadeUpRun(4, pe -> "node" + pe / 2).phase("main", _ -> List.of(), _ -> 1);
        MadeUpRun oneHost = new MadeUpRun(4, _ -> "node").phase("main", _ -> List.of(), _ -> 1);

        assertThat(summaryOf(twoHosts.under(_ -> device)))
                .contains("over TCP, although each has an RDMA device", "node0 has mlx5_0", "-Dspml=shm,ofi");
        assertThat(summaryOf(twoHosts.under(pe -> pe < 2 ? device : none))).doesNotContain("RDMA");
        assertThat(summaryOf(twoHosts.under(_ -> device).over("ofi"))).doesNotContain("RDMA");
        assertThat(summaryOf(oneHost.under(_ -> device))).doesNotContain("RDMA");
    }

    @Test
    void findsAPoorPlacement() throws IOException {
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, PUT, 9, 1 << 20), flow(pe ^ 1, PUT, 1, 1 << 20))))
                .containsExactly("90% of the program's bytes travel between hosts");
    }
}
