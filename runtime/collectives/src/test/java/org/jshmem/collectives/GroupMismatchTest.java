package org.jshmem.collectives;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.jshmem.collectives.ElementType.DOUBLE;
import static org.jshmem.collectives.ElementType.LONG;
import static org.jshmem.collectives.ReduceOperator.MAX;
import static org.jshmem.collectives.ReduceOperator.SUM;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupMismatchTest {
    private static final int COUNT = 20_000;

    @ParameterizedTest
    @CsvSource({"2,shm", "2,tcp", "5,shm", "5,mixed"})
    void everyKindOfMismatchThrowsOnAllPesAndChangesNothing(int pes, String transport) {
        TestPe.run(pes, transport, pe -> {
            CollectiveGroup world = pe.world();
            long a = pe.allocate(8L * COUNT * pes);
            long b = pe.allocate(8L * COUNT * pes);
            pe.heap().asSlice(b, 8L * COUNT).fill((byte) 1);
            boolean odd = pe.rank() == pes - 1;
            String last = "PE " + (pes - 1) + " calls ";

            expect(
                    () -> world.sync(odd ? CollectiveCall.FINISH : CollectiveCall.BARRIER),
                    last + "finish()",
                    "calls barrier()");
            expect(
                    () -> world.agree(CollectiveCall.MALLOC, 3, odd ? 20 : 10, 64, 0),
                    last + "mallocLong(length 20",
                    "length 10");
            expect(
                    () -> world.reduce(CollectiveCall.REDUCE, odd ? MAX : SUM, LONG, a, b, 1, CollectiveGroup.NO_ROOT),
                    last + "reduce(MAX",
                    "reduce(SUM");
            expect(
                    () -> world.reduce(
                            CollectiveCall.REDUCE, SUM, odd ? DOUBLE : LONG, a, b, COUNT, CollectiveGroup.NO_ROOT),
                    "dest double[]",
                    "dest long[]");
            expect(() -> world.move(CollectiveCall.BROADCAST, LONG, a, b, 1, odd ? 1 : 0), "root 1)", "root 0)");
            expect(
                    () -> world.move(CollectiveCall.GATHER, LONG, a, b, 1, odd ? 0 : pes - 1),
                    "root " + (pes - 1),
                    "root 0)");
            expect(
                    () -> world.move(CollectiveCall.SCATTER, LONG, a, b, odd ? 0 : COUNT, 0),
                    "count 0,",
                    "count " + COUNT);
            expect(
                    () -> world.reduce(
                            CollectiveCall.INSCAN, SUM, LONG, odd ? a + 8 : a, b, 4, CollectiveGroup.NO_ROOT),
                    "0x" + Long.toHexString(a + 8));
            expect(() -> world.alltoalls(LONG, a, odd ? 2 : 1, b, 1, 3), "destStride 2", "destStride 1");
            expect(() -> world.reduceArray(SUM, LONG, new long[9], odd ? 9 : 8), "a long[9]", "a long[8]");
            expect(odd ? () -> world.reduceValue(SUM, LONG, 1) : () -> world.collect(LONG, a, 9, b, 1), "collect(");

            assertThat(pe.heap().asSlice(a, 8L * COUNT).toArray(JAVA_LONG)).containsOnly(0);
            new CollectiveExercise(pe, world, 5).everything(5);
        });
    }

    /** At a central counter, each of so many PEs reads the cards of only some of the others. */
    @Test
    void aMismatchOfOnePeReachesAllOfALargeGroup() {
        TestPe.run(101, "shm", pe -> {
            expect(
                    () -> pe.world().sync(pe.rank() == 77 ? CollectiveCall.SYNC : CollectiveCall.BARRIER),
                    "PE 77 calls sync()");
            assertThat(pe.world().reduceValue(SUM, LONG, 1)).isEqualTo(101);
        });
    }

    /** Each root has only to send, so nothing would block if collectives did not synchronise. */
    @ParameterizedTest
    @MethodSource("org.jshmem.collectives.AlgorithmsTest#lineups")
    void everyAlgorithmNoticesThatEachPeThinksItIsTheRoot(int lineup) {
        TestPe.run(3, lineup % 2 == 0 ? "shm" : "mixed", AlgorithmsTest.lineup(lineup), pe -> {
            long a = pe.allocate(64);
            expect(() -> pe.world().move(CollectiveCall.BROADCAST, LONG, a, a, 1, pe.rank()), "broadcast(");
            expect(() -> pe.world().reduceValue(pe.rank() == 1 ? MAX : SUM, LONG, 1), "reduce(MAX, a long)");
            assertThat(pe.world().reduceValue(SUM, LONG, 1)).isEqualTo(3);
        });
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void aPeThatArrivesAfterTheOthersHaveCaughtTheirsThrowsToo(String transport) {
        CountDownLatch caught = new CountDownLatch(2);
        TestPe.run(
                3, transport, List.of("coll_tuned_use_dynamic_rules=1", "coll_tuned_barrier_algorithm=linear"), pe -> {
                    if (pe.rank() == 2) {
                        caught.await();
                    }
                    for (int i = 0; i < 2; i++) {
                        expect(
                                () -> pe.world().sync(pe.rank() == 1 ? CollectiveCall.SYNC : CollectiveCall.BARRIER),
                                "PE 1 calls sync()");
                    }
                    caught.countDown();
                    assertThat(pe.world().reduceValue(SUM, LONG, pe.rank())).isEqualTo(3);
                });
    }

    private static void expect(Runnable call, String... parts) {
        Fault fault = catchThrowableOfType(Fault.class, call::run);
        assertThat(fault).isNotNull().hasMessageContainingAll(parts);
        assertThat(fault.kind()).isEqualTo(Fault.FaultKind.MISMATCH);
    }
}
