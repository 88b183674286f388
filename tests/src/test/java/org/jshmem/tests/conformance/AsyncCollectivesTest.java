package org.jshmem.tests.conformance;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.PeerFailedException;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class AsyncCollectivesTest {
    @Everywhere
    void pendingAndBlockingCallsShareOneOrder(Shmem shmem) {
        Team world = shmem.world();
        int pes = shmem.nPes();
        int me = shmem.myPe();
        SymmetricLongArray a = shmem.mallocLong(pes);
        SymmetricLongArray b = shmem.mallocLong(pes);
        SymmetricLongArray put = shmem.mallocLong(1);
        a.setLocal(0, me + 1);
        put.put(0, me, Pes.next(shmem));
        // Each call reads what the one before it wrote.
        List<CompletableFuture<?>> futures = List.of(
                world.fcollectAsync(b, a, 1),
                world.alltoallAsync(a, b, 1),
                world.broadcastAsync(b, a, pes, pes - 1),
                world.reduceAsync(ReduceOp.SUM, b, b, pes),
                world.barrierAsync());
        CompletableFuture<Long> sum = world.reduceAsync(ReduceOp.SUM, 2);
        CompletableFuture<Double> max = world.reduceAsync(ReduceOp.MAX, me + 0.5);
        assertThat(world.reduce(ReduceOp.MIN, me)).isZero();
        assertThat(futures).allSatisfy(future -> assertThat(future).isCompleted());
        assertThat(sum).isCompletedWithValue(2L * pes);
        assertThat(max).isCompletedWithValue(pes - 0.5);
        assertThat(a.getLocal(pes - 1)).isEqualTo(me + 1);
        assertThat(b.getLocal(pes - 1)).isEqualTo((long) pes * pes);
        assertThat(put.getLocal(0)).isEqualTo(Pes.previous(shmem));
        List.of(a, b, put).forEach(SymmetricLongArray::free);
    }

    @ShmemTest(pes = 3)
    void manyPendingCallsCompleteInOrder(Shmem shmem) {
        List<CompletableFuture<Long>> sums = new ArrayList<>();
        for (int i = 0; i < 300; i++) {
            sums.add(shmem.world().reduceAsync(ReduceOp.SUM, i));
        }
        sums.getLast().join();
        for (int i = 0; i < sums.size(); i++) {
            assertThat(sums.get(i)).isCompletedWithValue(3L * i);
        }
    }

    @ShmemTest(pes = 3)
    void aLargeReductionCompletesWhileTheProgramSleeps(Shmem shmem) throws InterruptedException {
        SymmetricLongArray array = shmem.mallocLong(1 << 20);
        array.setLocal(array.length() - 1, 5);
        CompletableFuture<Void> future = shmem.world().reduceAsync(ReduceOp.SUM, array, array, array.length());
        while (!future.isDone()) {
            Thread.sleep(10);
        }
        assertThat(array.getLocal(array.length() - 1)).isEqualTo(15);
    }

    @ShmemTest(pes = 2)
    void aCallWaitsForNobodyAndOutlastsWhatTheProgramDoesToItsFuture(Shmem shmem) {
        Team world = shmem.world();
        SymmetricLongArray array = shmem.mallocLong(1);
        array.setLocal(0, 1);
        firstOnPeZero(shmem, () -> {
            CompletableFuture<Void> future = world.reduceAsync(ReduceOp.SUM, array, array, 1);
            assertThat(future.cancel(true)).isFalse();
            if (shmem.myPe() == 0) {
                assertThatThrownBy(() -> future.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);
                Thread.currentThread().interrupt();
                assertThatThrownBy(world::barrier)
                        .isExactlyInstanceOf(ShmemException.class)
                        .hasMessageContaining("interrupted while it waited for reduceAsync(SUM");
                assertThatThrownBy(future::get).isInstanceOf(InterruptedException.class);
                assertThatThrownBy(future.orTimeout(1, MILLISECONDS)::join).hasCauseInstanceOf(TimeoutException.class);
            }
        });
        world.barrier();
        assertThat(array.getLocal(0)).isEqualTo(2);
    }

    @ShmemTest(pes = 3)
    void callbacksMayBlockAndMakeCollectiveCalls(Shmem shmem) {
        Team world = shmem.world();
        Semaphore gate = new Semaphore(0);
        List<CompletableFuture<?>> futures = new ArrayList<>();
        firstOnPeZero(shmem, () -> {
            futures.add(world.barrierAsync());
            futures.add(
                    shmem.myPe() == 0 ? futures.getFirst().thenRun(gate::acquireUninterruptibly) : futures.getFirst());
        });
        futures.getFirst().join();
        assertThat(world.reduceAsync(ReduceOp.SUM, 1).join()).isEqualTo(3);
        shmem.mallocLong(1).free();
        gate.release();
        futures.getLast().join();

        assertThat(world.reduceAsync(ReduceOp.SUM, 1)
                        .thenApply(sum -> world.reduce(ReduceOp.SUM, sum))
                        .thenApply(sum -> world.reduceAsync(ReduceOp.SUM, sum).join())
                        .thenCompose(sum -> world.reduceAsync(ReduceOp.SUM, sum))
                        .join())
                .isEqualTo(81);
    }

    /** No call that waits is on the team of the pending one, apart from destroy. */
    @ShmemTest(pes = 2)
    void freeDestroySaveAndFinishWaitForPendingCalls(Shmem shmem, @TempDir Path folder) {
        Team team = shmem.world().split(0, 0);
        Team last = shmem.world().split(0, 0);
        SymmetricLongArray array = shmem.mallocLong(1 << 18);
        for (Runnable call :
                List.<Runnable>of(() -> shmem.checkpoint(folder).save(1), shmem.mallocLong(1)::free, team::destroy)) {
            CompletableFuture<Void> future = team.reduceAsync(ReduceOp.SUM, array, array, array.length());
            call.run();
            assertThat(future).isCompleted();
        }
        assertThatIllegalStateException().isThrownBy(team::barrierAsync);
        CompletableFuture<Void> future = last.reduceAsync(ReduceOp.SUM, array, array, array.length());
        shmem.finish();
        assertThat(future).isCompleted();
    }

    @ShmemTest(pes = 2)
    void aMismatchFailsTheFutureAndTheNextCallSucceeds(Shmem shmem) {
        Team world = shmem.world();
        assertThatIllegalArgumentException().isThrownBy(() -> world.reduceAsync(ReduceOp.XOR, 1.0));
        CompletableFuture<?> wrong = shmem.myPe() == 0 ? world.barrierAsync() : world.reduceAsync(ReduceOp.SUM, 1);
        long sum = shmem.myPe() == 0 ? world.reduceAsync(ReduceOp.SUM, 1).join() : world.reduce(ReduceOp.SUM, 1);
        assertThat(sum).isEqualTo(2);
        assertThatThrownBy(wrong::join)
                .cause()
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining("PE 0 calls barrierAsync(), but PE 1 calls reduceAsync(SUM, a long)");
    }

    @Test
    @Timeout(60)
    void aFailedPeerFailsEveryPendingFuture() {
        List<CompletableFuture<?>> futures = new ArrayList<>();
        assertThatThrownBy(() -> Shmem.builder().pes(2).run(shmem -> {
                    firstOnPeZero(shmem, () -> {
                        assertThat(shmem.myPe()).as("the PE that is to fail").isZero();
                        futures.addAll(List.of(
                                shmem.world().barrierAsync(), shmem.world().barrierAsync()));
                    });
                    futures.getLast().join();
                }))
                .hasMessageContaining("the PE that is to fail");
        assertThat(futures)
                .hasSize(2)
                .allSatisfy(future -> assertThatThrownBy(future::join).hasCauseInstanceOf(PeerFailedException.class));
    }

    /** The other PEs start the action only when PE 0 has finished it. */
    private static void firstOnPeZero(Shmem shmem, Runnable action) {
        SymmetricLongArray done = shmem.mallocLong(1);
        if (shmem.myPe() != 0) {
            done.waitUntil(0, Compare.EQ, 1);
        }
        action.run();
        for (int pe = 1; shmem.myPe() == 0 && pe < shmem.nPes(); pe++) {
            done.put(0, 1, pe);
        }
        shmem.quiet();
    }
}
