package org.jshmem.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.jshmem.collectives.ElementType.DOUBLE;
import static org.jshmem.collectives.ElementType.LONG;
import static org.jshmem.collectives.ReduceOperator.MIN;
import static org.jshmem.collectives.ReduceOperator.SUM;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.HeapRegion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GroupTest {
    @ParameterizedTest
    @CsvSource({"1,shm", "2,tcp", "5,shm", "5,mixed"})
    void worksOnPlainValues(int pes, String transport) {
        TestPe.run(pes, transport, pe -> {
            CollectiveGroup world = pe.world();
            int rank = pe.rank();
            assertThat(world.agree(CollectiveCall.MALLOC, 1, 2, 3, -rank - 5)).isEqualTo(-5);
            assertThat(world.reduceValue(SUM, LONG, rank + 1)).isEqualTo(pes * (pes + 1) / 2);
            assertThat(world.reduceValue(MIN, DOUBLE, Double.doubleToLongBits(-rank - 0.5)))
                    .isEqualTo(Double.doubleToLongBits(0.5 - pes));
            assertThat(world.exscanValue(SUM, 2)).isEqualTo(2L * rank);
            assertThat(world.exscanValue(MIN, 7)).isEqualTo(rank == 0 ? Long.MAX_VALUE : 7);
            assertThat(world.broadcastValue(LONG, 10L * rank, pes - 1)).isEqualTo(10L * (pes - 1));

            double[] array = IntStream.range(0, 70_001).asDoubleStream().toArray();
            world.reduceArray(SUM, DOUBLE, array, 70_000);
            assertThat(array)
                    .isEqualTo(IntStream.range(0, 70_001)
                            .mapToDouble(i -> i < 70_000 ? i * pes : i)
                            .toArray());
        });
    }

    @Test
    void theSharedGroupIsThePesThatMapEachOther() {
        TestPe.run(5, "mixed", pe -> {
            CollectiveGroup shared = pe.collectives().shared();
            int first = pe.rank() / 2 * 2;
            assertThat(shared.worldPes())
                    .isEqualTo(IntStream.range(first, Math.min(5, first + 2)).toArray());
            new CollectiveExercise(pe, shared, 9).everything(9);
        });
    }

    @Test
    void aCollectThatDoesNotFitIsRefusedOnAllPes() {
        TestPe.run(3, "mixed", pe -> {
            long buffer = pe.allocate(800);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> pe.world().collect(LONG, buffer, 5, buffer + 400, 2))
                    .withMessageContainingAll("6 elements", "length 5");
            // Only PE 2's source is long enough to reach dest.
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> pe.world().collect(LONG, buffer + 16, 50, buffer, pe.rank() + 1))
                    .withMessageContaining("overlaps");
            assertThat(pe.world().collect(LONG, buffer + 24, 6, buffer, pe.rank() + 1))
                    .isEqualTo(6);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void teamsComeAndGoWithoutLimitInASmallPool(String transport) {
        TestPe.run(3, transport, List.of("memheap_pool_size=1m"), pe -> {
            long buffer = pe.allocate(100_000);
            for (int round = 0; round < 100; round++) {
                CollectiveGroup team = pe.split((pe.rank() + round) % 3 / 2);
                team.reduce(CollectiveCall.REDUCE, SUM, LONG, buffer, buffer, 10_000, CollectiveGroup.NO_ROOT);
                assertThat(team.reduceValue(SUM, LONG, 1)).isEqualTo(team.size());
                team.destroy();
                assertThatIllegalStateException().isThrownBy(() -> team.sync(CollectiveCall.SYNC));
            }
        });
    }

    @Test
    void aSplitThatOnePeHasNoMemoryForFailsOnAll() {
        TestPe.run(3, "shm", List.of("memheap_pool_size=1m"), pe -> {
            HeapRegion pool = pe.spml().environment().heap().pool();
            long hog = pool.allocate(pe.rank() == 1 ? 800_000 : 64, 64);
            for (int i = 0; i < 20; i++) {
                Fault fault = catchThrowableOfType(Fault.class, () -> pe.split(pe.rank() == 2 ? -1 : 0));
                assertThat(fault.kind()).isEqualTo(Fault.FaultKind.HEAP_EXHAUSTED);
                assertThat(fault).hasMessageContaining("memheap_pool_size");
            }
            pool.free(hog);
            assertThat(pe.split(0).reduceValue(SUM, LONG, 1)).isEqualTo(3);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void teamsRunAtOnceFromDifferentThreads(String transport) {
        TestPe.run(3, transport, pe -> {
            List<FutureTask<Void>> tasks = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                CollectiveExercise exercise = new CollectiveExercise(pe, pe.split(0), 4000);
                tasks.add(new FutureTask<>(() -> IntStream.of(1, 4000, 7).forEach(exercise::everything), null));
            }
            tasks.forEach(
                    task -> (task.equals(tasks.getFirst()) ? Thread.ofVirtual() : Thread.ofPlatform()).start(task));
            for (FutureTask<Void> task : tasks) {
                task.get();
            }
        });
    }

    @Test
    void aSecondThreadIsRefusedAndTheFirstCarriesOn() {
        CompletableFuture<Throwable> refusal = new CompletableFuture<>();
        TestPe.run(2, "shm", pe -> {
            CompletableFuture<Long> sum = new CompletableFuture<>();
            if (pe.rank() == 1) {
                assertThat(refusal.get())
                        .isInstanceOf(IllegalStateException.class)
                        .hasMessageContaining("another thread");
            }
            for (int i = pe.rank(); i < 2; i++) {
                Thread.ofPlatform().start(() -> {
                    try {
                        sum.complete(pe.world().reduceValue(SUM, LONG, 4));
                    } catch (RuntimeException e) {
                        refusal.complete(e);
                    }
                });
            }
            assertThat(sum.get()).isEqualTo(8);
        });
    }

    @Test
    void fivePesPassTenThousandBarriersOnAnyNumberOfCores() {
        AtomicLong arrivals = new AtomicLong();
        TestPe.run(5, "shm", pe -> {
            for (int i = 0; i < 10_000; i++) {
                arrivals.incrementAndGet();
                pe.world().sync(CollectiveCall.BARRIER);
            }
            assertThat(arrivals).hasValue(50_000);
        });
    }
}
