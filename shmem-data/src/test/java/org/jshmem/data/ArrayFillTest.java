package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;

/** A function given to fill that uses the array that it fills. */
class ArrayFillTest {
    private static final int LENGTH = 9000;

    @ShmemTest(pes = {1, 3})
    void itMayUseTheElementThatItComputes(Shmem shmem) {
        DistributedLongArray a = countingUp(shmem);
        a.fill(i -> 2 * a.get(i));
        a.fill(i -> a.atomicFetch(i) + 1);
        a.fill(i -> a.local().getLocal(i - a.start()) + 1);
        assertHolds(a, i -> 2 * i + 2);
    }

    @ShmemTest(
            pes = {1, 3},
            spml = "shm")
    void anyOtherElementIsRefused(Shmem shmem) {
        DistributedLongArray a = countingUp(shmem);
        long[] two = new long[2];
        List<Runnable> uses = List.of(
                () -> a.get(7),
                () -> a.put(7, 1),
                () -> a.atomicFetchAdd(7, 1),
                () -> a.getInto(a.start(), two, 0, 2),
                () -> a.put(a.start(), two, 0, 2),
                () -> a.getAll(new long[] {a.start(), 7}, two),
                () -> a.addAll(new long[] {7}, two),
                a::sum,
                a::free);
        for (Runnable use : uses) {
            assertThatThrownBy(() -> a.fill(i -> {
                        use.run();
                        return -1;
                    }))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageStartingWith("the function given to fill");
        }
        assertHolds(a, i -> i);
        shmem.barrierAll();
        assertThatThrownBy(() -> a.fill(i -> i < a.end() - 1 ? 0 : a.local().getLocal(0)))
                .hasMessageContaining("Call local() before fill");
    }

    @ShmemTest(pes = {1, 3})
    void throughTheLocalViewItSeesOldElements(Shmem shmem) {
        DistributedLongArray a = countingUp(shmem);
        SymmetricLongArray local = a.local();
        long block = local.length();
        a.fill(i -> local.get((LENGTH - 1 - i) % block, a.owner(LENGTH - 1 - i)));
        assertHolds(a, i -> LENGTH - 1 - i);
    }

    private static DistributedLongArray countingUp(Shmem shmem) {
        DistributedLongArray array = DistributedLongArray.create(shmem, LENGTH);
        array.fill(i -> i);
        return array;
    }

    private static void assertHolds(DistributedLongArray array, LongUnaryOperator expected) {
        long[] all = new long[LENGTH];
        array.getInto(0, all, 0, LENGTH);
        assertThat(all).isEqualTo(LongStream.range(0, LENGTH).map(expected).toArray());
    }
}
