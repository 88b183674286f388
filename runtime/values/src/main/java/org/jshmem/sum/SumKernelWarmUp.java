package org.jshmem.sum;

import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.mca.jvm.VectorApi;
import org.jshmem.mca.jvm.VectorWarmUp;

/** Has the JIT compile the {@link VectorSumKernel}, once this JVM has summed enough values to repay that. */
final class SumKernelWarmUp extends VectorWarmUp {
    /** The plain kernel loses about as much time on these as loading the Vector API and compiling take. */
    private static final long PLAIN_VALUES = 1L << 25;

    private static final AtomicLong VALUES_SUMMED = new AtomicLong();
    private static volatile boolean fast;

    private final double[] zeros = new double[VECTORS * SumKernel.BLOCK_STEP];
    private final double[] results = new double[VectorSumKernel.RESULTS];
    private boolean multiplies;

    private SumKernelWarmUp() {}

    /** Counts a block. The thread whose block reaches the limit waits for the JIT, and others go on without. */
    static boolean isFastFor(int values) {
        if (!fast && VectorApi.IN_USE) {
            long before = VALUES_SUMMED.getAndAdd(values);
            if (before < PLAIN_VALUES && before + values >= PLAIN_VALUES) {
                fast = new SumKernelWarmUp().run(VectorSumKernel.OPERATIONS);
            }
        }
        return fast;
    }

    @Override
    protected void callEmpty() {
        VectorSumKernel.split(zeros, 0, null, 0, 0, Double.MAX_EXPONENT, results);
    }

    @Override
    protected void callShort() {
        // The JIT compiles only the branches that it has seen taken.
        multiplies = !multiplies;
        int count = VECTORS * VectorSumKernel.lanes();
        VectorSumKernel.split(zeros, 0, multiplies ? zeros : null, 0, count, Double.MAX_EXPONENT, results);
    }
}
