package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.tests.conformance.Pes.next;

import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;

/** Gets and adds of scattered elements. */
class IndexedAccessTest {
    private static final long[] INDICES = {-1, 3, 0, 3, 9};

    @Everywhere
    void scatteredGetsAndAdds(Shmem shmem) {
        long owner = next(shmem);
        for (TestedType type : TestedType.ALL) {
            Typed array = type.malloc(shmem, 4).set(-5, 1, 2, shmem.myPe());
            shmem.barrierAll();
            Object now = type.array(9, 9, 9, 9, 9, 9);
            Object later = type.array(9, 9, 9);
            array.call("getIndexed", INDICES, 1, now, 2, 3, next(shmem));
            assertThat(TestedType.longs(now)).as("%s", type).containsExactly(9, 9, owner, -5, owner, 9);
            array.call("getIndexedNbi", INDICES, 2, later, 0, 2, next(shmem));
            shmem.barrierAll();
            assertThat(TestedType.longs(later)).containsExactly(-5, owner, 9);
            if (TestedType.ATOMIC.contains(type)) {
                array.call("atomicAddIndexed", INDICES, 1, type.array(0, 0, 10, -20, 30), 2, 3, next(shmem));
                shmem.barrierAll();
                assertThat(array.local()).containsExactly(-25, 1, 2, shmem.myPe() + 40);
            }
        }
    }

    @ShmemTest(pes = 2)
    void indicesCountWithinASliceAndAreCheckedFirst(Shmem shmem) {
        SymmetricLongArray whole = shmem.mallocLong(12);
        SymmetricLongArray slice = whole.slice(1, 4);
        long[] values = {1, 2, 3, 4};
        assertThatThrownBy(() -> slice.atomicAddIndexed(INDICES, 1, values, 0, 4, next(shmem)))
                .isInstanceOf(IndexOutOfBoundsException.class)
                .hasMessage("indices[4] is 9, which is out of bounds for length 4");
        assertThatThrownBy(() -> slice.getIndexed(INDICES, 0, values, 0, 2, next(shmem)))
                .hasMessageStartingWith("indices[0] is -1");
        assertThatThrownBy(() -> slice.getIndexed(INDICES, 1, values, 2, 3, 0)).hasMessageStartingWith("dest:");
        assertThatThrownBy(() -> slice.getIndexed(INDICES, 1, values, 0, 0, 2))
                .isInstanceOf(IllegalArgumentException.class);
        slice.atomicAddIndexed(INDICES, 1, values, 0, 3, next(shmem));
        shmem.barrierAll();
        whole.getIndexed(new long[] {0, 1, 4, 10}, 0, values, 0, 4, next(shmem));
        assertThat(values).containsExactly(0, 2, 4, 0);
    }
}
