package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.ExactSum;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.junit.ShmemTest;

class TeamSumTest {
    private static void assertShared(Shmem shmem, double expected, double... values) {
        ExactSum mine = new ExactSum();
        for (int i = shmem.myPe(); i < values.length; i += shmem.nPes()) {
            mine.add(values[i]);
        }
        double before = mine.value();
        assertEquals(expected, shmem.world().sum(mine));
        assertEquals(before, mine.value());
    }

    @ShmemTest(
            pes = {2, 5},
            spml = "mixed")
    void theBitsAreThoseOfOneSum(Shmem shmem) {
        Random random = new Random(1);
        double[] values = random.doubles(3000, -1, 1)
                .map(x -> Math.scalb(x, random.nextInt(-60, 60)))
                .toArray();
        ExactSum whole = new ExactSum();
        whole.add(values, 0, values.length);
        assertShared(shmem, whole.value(), values);
        assertShared(shmem, 0.0, -0.0);
        assertShared(shmem, -Double.MIN_VALUE, -1e308, 1e308, -1e308, 1e308, -Double.MIN_VALUE);
        assertShared(shmem, Double.NEGATIVE_INFINITY, 1, Double.NEGATIVE_INFINITY);
        assertShared(shmem, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void aMismatchNamesTheCall(Shmem shmem) {
        Runnable call =
                shmem.myPe() == 0 ? shmem::barrierAll : () -> shmem.world().sum(new ExactSum());
        assertThatThrownBy(call::run)
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining("sum(an ExactSum)");
    }

    /** Whichever of the two threads comes second is refused, while the other waits for PE 1. */
    @ShmemTest(pes = 2, spml = "shm")
    void aRefusedThreadLeavesTheOthersSumAlone(Shmem shmem) throws Exception {
        ExactSum one = new ExactSum();
        one.add(1);
        SymmetricLongArray refused = shmem.mallocLong(1);
        if (shmem.myPe() == 1) {
            refused.waitUntil(0, Compare.EQ, 1);
            shmem.world().barrierAsync().join();
            var _ = shmem.world().sum(one);
            return;
        }
        var _ = shmem.world().barrierAsync();
        Function<Double, Callable<Double>> adding = value -> () -> {
            ExactSum sum = new ExactSum();
            sum.add(value);
            try {
                return shmem.world().sum(sum) - value;
            } catch (IllegalStateException _) {
                refused.atomicSet(0, 1, 1);
                return 0.0;
            }
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
            List<Future<Double>> both = threads.invokeAll(List.of(adding.apply(10.0), adding.apply(1000.0)));
            assertEquals(1, both.getFirst().get() + both.getLast().get());
        }
    }
}
