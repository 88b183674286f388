package org.jshmem.bootstrap.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jshmem.mca.Settings;
import org.jshmem.net.JobNetwork;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs large enough for PEs to pass values on. Of 35 PEs, 16 serves 17 to 31, and 32 serves 33 and 34. */
class RelayTest {
    private static final int SIZE = 35;

    private static long withParent(LocalJob job) {
        return job.pes.stream().filter(pe -> pe.relay().hasParent()).count();
    }

    private static CompletableFuture<List<String>> offer(ProcessJob pe) {
        return CompletableFuture.supplyAsync(() -> pe.exchange("from " + pe.rank()), Thread::startVirtualThread);
    }

    @Test
    void everyParentExpectsExactlyThePesThatCallIt() {
        for (int size : new int[] {1, 17, 18, 256, 273, 4097, 10_000}) {
            int[] callers = new int[size];
            for (int rank = 1; rank < size; rank++) {
                assertThat(RelayTree.parent(rank)).isLessThan(rank);
                callers[RelayTree.parent(rank)]++;
            }
            for (int rank = 1; rank < size; rank++) {
                assertThat(RelayTree.children(rank, size)).isEqualTo(callers[rank]);
            }
            assertThat(RelayTree.hasRelays(size)).isEqualTo(callers[0] < size - 1);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void valuesLargerThanASocketsBufferArriveDespiteInterruptsAndAfterJoiningAgain(String encryption) {
        try (LocalJob job = new LocalJob(SIZE, SIZE, Settings.of(Map.of("spml_tcp_encrypt", encryption)))) {
            String large = "x".repeat(HubMessage.MAX_TEXT);
            assertThat(LocalJob.together(SIZE, rank -> {
                        Thread.currentThread().interrupt();
                        return job.pes.get(rank).exchange(large).getLast().equals(large) && Thread.interrupted();
                    }))
                    .containsOnly(true);
            job.pes.forEach(ProcessJob::finish);
            job.pes.forEach(ProcessJob::rejoin);
            LocalJob.assertExchangeWorks(job.pes);
            assertThat(withParent(job)).isEqualTo(17);
        }
    }

    @Test
    void childrenThatLoseTheirParentAtAnyMomentGetTheirValuesFromTheHub() {
        for (int offered = 0; offered <= SIZE; offered += 7) {
            try (LocalJob job = new LocalJob(SIZE, SIZE)) {
                LocalJob.assertExchangeWorks(job.pes);
                List<ProcessJob> order = job.pes.reversed();
                var early = order.stream().limit(offered).map(RelayTest::offer).toList();
                job.pes.get(16).relay().close();
                var late = order.stream().skip(offered).map(RelayTest::offer).toList();
                for (var waiting : List.of(early, late)) {
                    waiting.forEach(
                            values -> assertThat(values.join()).hasSize(SIZE).endsWith("from 34"));
                }
                LocalJob.assertExchangeWorks(job.pes);
                assertThat(withParent(job)).isEqualTo(2);
                assertThat(job.hub.ending()).isNotDone();
            }
        }
    }

    @Test
    void aParentsDeathEndsItsChildrensExchangeAndIsBlamedOnIt() {
        try (LocalJob job = new LocalJob(SIZE, SIZE)) {
            LocalJob.assertExchangeWorks(job.pes);
            CompletableFuture<List<String>> child = offer(job.pes.get(17));
            job.pes.get(16).close();
            job.hub.exited(16, "node2", 137);
            assertThatThrownBy(child::join).hasRootCauseMessage("PE 16 (node2) was killed by signal 9");
        }
    }

    @Test
    void aParentThatNeverJoinsIsNamed() {
        try (LocalJob job = new LocalJob(SIZE, 0)) {
            job.hub.exited(16, "b", 0);
            HubClient client = LauncherComponent.connect(LocalJob.DEFAULTS, job.hub.environment(17));
            assertThatThrownBy(() -> ProcessJob.start(client, true, _ -> {}).exchange(""))
                    .hasMessage("PE 16 (b) exited without joining the job, while others wait for it");
        }
    }

    @Test
    void aRelayDoesWithoutAPortAndGivesBackOneThatItGets() throws IOException {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        int port;
        Settings onePort;
        try (ServerSocket taken = new ServerSocket(0, 1, loopback)) {
            port = taken.getLocalPort();
            onePort = Settings.of(Map.of("spml_tcp_port_range", port + "-" + port));
            try (LocalJob job = new LocalJob(SIZE, SIZE, onePort)) {
                LocalJob.assertExchangeWorks(job.pes);
                assertThat(withParent(job)).isZero();
            }
        }
        try (LocalJob job = new LocalJob(20, 20, onePort)) {
            LocalJob.assertExchangeWorks(job.pes);
            assertThat(withParent(job)).isEqualTo(3);
            JobNetwork.bind(loopback, port).close();
        }
    }
}
