package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.Checkpoint;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLock;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

/** An interrupt ends a wait, stays set, and leaves the job usable. */
class InterruptTest {
    @ShmemTest(pes = 2)
    void anInterruptedCallCountsAsNeverMade(Shmem shmem) {
        SymmetricLongArray flag = shmem.mallocLong(1);
        SymmetricLongArray array = shmem.mallocLong(1);
        SymmetricLock lock = shmem.newLock();
        if (shmem.myPe() == 0) {
            array.setLocal(0, 5);
            for (ThrowingCallable call : List.<ThrowingCallable>of(
                    () -> flag.waitUntil(0, Compare.EQ, 1),
                    () -> flag.waitUntilAny(Compare.EQ, 1),
                    shmem::barrierAll,
                    () -> shmem.world().reduce(ReduceOp.SUM, 100),
                    () -> shmem.world().split(0, 0),
                    () -> shmem.mallocByte(1000),
                    () -> array.realloc(9),
                    array::free,
                    lock::free)) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(call)
                        .isExactlyInstanceOf(ShmemException.class)
                        .hasMessageContaining("interrupted");
                assertThat(Thread.interrupted()).isTrue();
            }
            flag.put(0, 1, 1);
        } else {
            flag.waitUntil(0, Compare.EQ, 1);
        }
        assertThat(shmem.world().reduce(ReduceOp.SUM, 1)).isEqualTo(2);
        assertThat(array.realloc(2).get(0, 0)).isEqualTo(5);
        lock.free();
    }

    /** PE 0 comes last, so its interrupt tends to strike in a later step of a call that has several. */
    @ShmemTest(pes = 3)
    void aCallThatAllPesHaveEnteredEndsAlikeOnAll(Shmem shmem, @TempDir Path folder) throws InterruptedException {
        SymmetricLongArray array = shmem.mallocLong(1);
        array.setLocal(0, 5);
        for (int round = 0; round < 5; round++) {
            SymmetricLongArray old = array;
            array = late(shmem, () -> old.realloc(100_000));
            Checkpoint checkpoint = shmem.checkpoint(folder).add("a", array);
            long saved = late(shmem, () -> trySave(checkpoint) ? 1L : 0L);
            assertThat(shmem.world().reduce(ReduceOp.SUM, saved)).isIn(0L, 3L);
        }
        assertThat(array.getLocal(0)).isEqualTo(5);
    }

    @ShmemTest(pes = 2)
    void transfersIgnoreAnInterrupt(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(1);
        int pe = Pes.next(shmem);
        array.get(0, pe);
        Thread.currentThread().interrupt();
        array.put(0, 3, pe);
        shmem.quiet();
        assertThat(array.atomicFetch(0, pe)).isEqualTo(3);
        assertThat(array.localSegment().byteSize()).isEqualTo(8);
        assertThat(Thread.interrupted()).isTrue();
    }

    private static boolean trySave(Checkpoint checkpoint) {
        try {
            checkpoint.save(1);
            return true;
        } catch (ShmemException e) {
            if (!e.getMessage().startsWith("Cannot save")) {
                throw e;
            }
            return false;
        }
    }

    private static <T> T late(Shmem shmem, Supplier<T> call) throws InterruptedException {
        if (shmem.myPe() != 0) {
            return call.get();
        }
        Thread.sleep(10);
        Thread.currentThread().interrupt();
        try {
            T result = call.get();
            assertThat(Thread.interrupted()).isTrue();
            return result;
        } catch (ShmemException e) {
            assertThat(Thread.interrupted()).as("%s", e).isTrue();
            return call.get();
        }
    }
}
