package org.jshmem.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Random;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;

class StepAllocationTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int STEPS = 20;

    /** The vector kernels allocate until they are compiled, which on a busy machine can take many batches. */
    private static final int MAX_BATCHES = 5000;

    /** Requires one batch in which no PE allocates. A step that allocates does so in every batch. */
    private static void assertAllocatesNothing(Shmem shmem, Runnable step) {
        long bytes = Long.MAX_VALUE;
        for (int batch = 0; batch < MAX_BATCHES && bytes > 0; batch++) {
            long before = THREADS.getCurrentThreadAllocatedBytes();
            for (int n = 0; n < STEPS; n++) {
                step.run();
            }
            bytes = shmem.world().reduce(ReduceOp.MAX, THREADS.getCurrentThreadAllocatedBytes() - before);
        }
        assertEquals(0, bytes);
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void aStepOnAGridAllocatesNothing(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 300, 200).periodic(true, true).build();
        DoubleGrid v = u.like();
        Stencil average = Stencil.of(new double[][] {{0, .25, 0}, {.25, 0, .25}, {0, .25, 0}});
        u.fill((i, j) -> 1 + i + j);
        assertAllocatesNothing(shmem, () -> {
            u.apply(average, v);
            u.axpby(u.dot(v) / v.dot(v) / 2, v, 0.5);
            v.addScalar(v.sum() / v.max());
            u.swapWith(v);
        });
        FloatGrid fine = FloatGrid.builder(shmem, 300, 200).build();
        fine.setWall(0, Wall.MIRROR_NEGATED);
        FloatGrid coarse = fine.coarsened();
        Grid[] mixed = {u, fine};
        HaloExchange exchange = new HaloExchange(shmem.world());
        assertAllocatesNothing(shmem, () -> {
            fine.restrictTo(average, coarse);
            coarse.prolongAddTo(average, fine);
            try (HaloExchange halos = exchange.start(mixed, "mixed", 0, String::new)) {
                String entered = u.guard.enter();
                u.guard.leave(entered);
                halos.finish();
            }
        });
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp"})
    void scatteredAccessAllocatesNothing(Shmem shmem) {
        for (int length : new int[] {300, 30_000}) {
            DistributedLongArray array = DistributedLongArray.create(shmem, length);
            long[] indices = new Random(1).longs(1000, 0, length).toArray();
            long[] values = new long[indices.length];
            assertAllocatesNothing(shmem, () -> {
                array.addAll(indices, indices);
                array.getAll(indices, values);
            });
        }
    }
}
