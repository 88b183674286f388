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
import java.util.function.IntFunction;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.PeerTraffic;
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
        assertThat(ofBarriers(200, 210, 190, 2)).containsExactly("PE 3 reaches barriers last");
        assertThat(ofBarriers(4, 210, 190, 2)).containsExactly("PEs 0,3 reach barriers last");
    }

    @ParameterizedTest
    @CsvSource({"reduce,ALL_TO_ALL", "inscan,ALL_TO_ALL", "broadcast,ONE_TO_ALL", "gather,ALL_TO_ONE"})
    void namesWhoIsLateInAnyCollectiveThatMovesData(String routine, CollectivePattern shape) throws IOException {
        RecordedRun run = new MadeUpRun(4, _ -> "node")
                .phase("main", _ -> List.of(), routine, shape, pe -> pe == 1 ? 2 : 200)
                .write(folder.resolve("run"), 1);

        assertThat(PhaseView.whole(run).findings())
                .map(Finding::headline)
                .containsExactly("PE 1 reaches collectives last");
    }

    @Test
    void saysWhereTheTimeGoes() throws IOException {
        assertThat(ofBarriers(600, 600, 600, 600)).containsExactly("PEs spend 60% of their time in barriers");
    }

    @Test
    void findsSmallRoundTrips() throws IOException {
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, GET, 92, 8), flow(pe ^ 3, GET, 8, 4096))))
                .containsExactly("92% of gets over TCP are 8 bytes: use getIntoNbi");
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, GET, 100, 12))))
                .containsExactly("100% of gets over TCP are under 128 bytes: use getIntoNbi");
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, FETCHING_ATOMIC, 500, 8))))
                .containsExactly("2,000 fetching atomics over TCP each wait for a round trip");
    }

    @Test
    void findsAHotTarget() throws IOException {
        assertThat(ofTraffic(pe -> pe == 2 ? List.of() : List.of(flow(2, ATOMIC, 1000, 8))))
                .containsExactly("PE 2 is the target of 100% of one-sided operations");
    }

    @Test
    void findsAPoorPlacement() throws IOException {
        assertThat(ofTraffic(pe -> List.of(flow(pe ^ 2, PUT, 9, 1 << 20), flow(pe ^ 1, PUT, 1, 1 << 20))))
                .containsExactly("90% of one-sided bytes travel between hosts");
    }
}
