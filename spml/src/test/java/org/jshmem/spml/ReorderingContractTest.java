package org.jshmem.spml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jshmem.spml.SpmlJob.allocate;

import java.util.HashSet;
import java.util.Set;
import org.jshmem.spml.reordering.ReorderingComponent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The test transport keeps the contract, and breaks each program that counts on more. */
class ReorderingContractTest extends TransportContract {
    private static final int ROUNDS = 500;

    /** One round on two zeroed words of the next PE. It returns what it saw. */
    private interface LitmusRound {
        long run(Spml spml, Port port, int next, long first, long second);
    }

    private final ReorderingComponent.StandIn standIn = ReorderingComponent.standInFor(transport(), 1);

    @AfterEach
    void endStandIn() {
        standIn.close();
    }

    @Override
    protected String transport() {
        return "reordering";
    }

    private void expectOutcomes(LitmusRound round, Long... outcomes) {
        onRing((spml, port, next, _) -> {
            long words = allocate(spml, 16L * ROUNDS);
            Set<Long> seen = new HashSet<>();
            for (int i = 0; i < ROUNDS; i++) {
                seen.add(round.run(spml, port, next, words + 16L * i, words + 16L * i + 8));
                port.quiet();
            }
            assertThat(seen).containsExactlyInAnyOrder(outcomes);
        });
    }

    @Test
    void twoStoresToOneWordArriveInEitherOrderUnlessFenced() {
        expectOutcomes(twoStores(false), 1L, 2L);
        expectOutcomes(twoStores(true), 1L);
    }

    private static LitmusRound twoStores(boolean fenced) {
        return (_, port, next, word, _) -> {
            port.store(next, word, 8, 2);
            if (fenced) {
                port.fence();
            }
            port.update(next, word, 8, AtomicOp.SET, 1);
            port.quiet();
            return port.load(next, word, 8);
        };
    }

    @Test
    void aFetchOvertakesAPut() {
        expectOutcomes(
                (_, port, next, word, _) -> {
                    port.put(next, word, new long[] {1}, 0, 8);
                    return port.fetch(next, word, 8, AtomicOp.FETCH, 0, 0);
                },
                0L,
                1L);
    }

    @Test
    void aSignalOvertakesAnEarlierPut() {
        expectOutcomes(
                (_, port, next, word, signal) -> {
                    port.store(next, word, 8, 1);
                    port.putSignal(next, word, new long[0], 0, 0, signal, AtomicOp.SET, 1);
                    while (port.load(next, signal, 8) == 0) {
                        Thread.onSpinWait();
                    }
                    return port.load(next, word, 8);
                },
                0L,
                1L);
    }

    @Test
    void aNonBlockingPutReadsItsSourceLate() {
        expectOutcomes(
                (_, port, next, word, _) -> {
                    long[] source = {1};
                    port.putNbi(next, word, source, 0, 8);
                    source[0] = 2;
                    port.quiet();
                    return port.load(next, word, 8);
                },
                1L,
                2L);
    }

    @Test
    void aNonBlockingResultComesOnlyAtTheQuiet() {
        expectOutcomes(
                (spml, port, next, word, _) -> {
                    long[] result = {-1};
                    port.fetchNbi(next, word, 8, AtomicOp.ADD, 1, 0, result, 0);
                    port.fence();
                    assertThat(port.load(next, word, 8)).isEqualTo(1);
                    return result[0];
                },
                -1L);
    }

    @Test
    void oneContextsQuietLeavesAnothersPutOnItsWay() {
        expectOutcomes(
                (spml, port, next, word, _) -> {
                    Port other = spml.open(TrafficClass.CONTEXT);
                    other.store(next, word, 8, 1);
                    port.quiet();
                    return port.load(next, word, 8);
                },
                0L,
                1L);
    }
}
