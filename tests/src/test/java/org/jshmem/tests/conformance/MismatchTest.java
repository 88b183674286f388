package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;

class MismatchTest {
    @ShmemTest(
            pes = {2, 5},
            spml = {"shm", "tcp", "mixed"})
    void everyPeLearnsEachSidesCallAndNothingChanges(Shmem shmem) {
        Team world = shmem.world();
        boolean odd = shmem.myPe() == 1;
        SymmetricLongArray a = shmem.mallocLong(8);
        SymmetricLongArray b = shmem.mallocLong(8);
        b.setLocal(0, 7);
        expect(() -> shmem.mallocLong(odd ? 20 : 10), "PE 1 calls mallocLong(length 20", "length 10");
        expect(odd ? () -> shmem.mallocDouble(1) : () -> shmem.mallocLong(1), "mallocDouble", "mallocLong");
        expect(() -> shmem.mallocInt(1, odd ? 128 : 64), "128");
        expect(() -> b.realloc(odd ? 30 : 40), "realloc", "30", "40");
        expect(odd ? a::free : b::free, "free");
        expect(odd ? b::free : shmem::barrierAll, "free", "barrier");
        expect(odd ? shmem::syncAll : () -> world.reduce(ReduceOp.SUM, 1), "sync", "reduce(SUM");
        expect(() -> world.reduce(odd ? ReduceOp.MAX : ReduceOp.SUM, a, b, 1), "MAX", "SUM");
        expect(() -> world.fcollect(a, b, odd ? 0 : 1), "count 0", "count 1");
        expect(() -> world.broadcast(a, b, 1, odd ? 1 : 0), "root 1", "root 0");
        expect(() -> world.broadcast(odd ? a : a.slice(1, 1), b, 1, 0), "dest");
        expect(() -> world.splitStrided(0, 1, odd ? 1 : 2), "splitStrided");
        expect(() -> world.split2d(odd ? 1 : 2), "split2d");
        expect(() -> shmem.newLock(odd ? 1 : 0), "newLock");

        assertThat(new Typed(TestedType.LONG, a).local()).containsOnly(0);
        SymmetricLongArray later = shmem.mallocLong(1);
        world.reduce(ReduceOp.SUM, later, b, 1);
        assertThat(later.get(0, shmem.myPe())).isEqualTo(7L * shmem.nPes());
    }

    @Test
    void aPeThatLeavesEarlyIsAMismatchRatherThanAHang() {
        assertThatThrownBy(() -> Shmem.builder().pes(3).run(shmem -> {
                    if (shmem.myPe() > 0) {
                        shmem.barrierAll();
                    }
                }))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll("PE 0 calls finish()", "barrier");
    }

    private static void expect(ThrowingCallable call, String... words) {
        assertThatThrownBy(call).isInstanceOf(CollectiveMismatchException.class).hasMessageContainingAll(words);
    }
}
