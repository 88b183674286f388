package org.jshmem.mca.jvm;

import java.util.concurrent.locks.LockSupport;

/**
 * Gets the JIT to compile a loop on the Vector API, which until then is a hundred times slower than a plain one.
 *
 * <p>The JIT waits for thousands of calls, and wants to have seen the loop run. So most calls here return at once, and a
 * few do {@link #VECTORS} rounds of the loop. No JVM says when a method is compiled, but the time of those few shows it.
 */
public abstract class VectorWarmUp {
    protected static final int VECTORS = 6;

    /** With many more, the JIT would take the loop for a rare path, and not inline its calls. */
    private static final int EMPTY_CALLS_PER_TRY = 400;

    private static final int TRIES_FOR_THE_JIT = 14;

    /** Compiled, an operation on a vector takes about a nanosecond. Otherwise it allocates, and takes tens of them. */
    private static final long FAST_NANOS_PER_OPERATION = 5;

    private static final long FAST_NANOS_PER_CALL = 150;
    private static final long PAUSE_NANOS = 4_000_000;
    private static final long PATIENCE_NANOS = 30_000_000_000L;

    protected VectorWarmUp() {}

    /** Calls the loop's method so that it returns before any vector operation. */
    protected abstract void callEmpty();

    protected abstract void callShort();

    /** Returns whether the loop, with that many operations in a round, has become fast. */
    public final boolean run(int operations) {
        long fast = FAST_NANOS_PER_CALL + FAST_NANOS_PER_OPERATION * operations * VECTORS;
        // This loads the API's classes, which would otherwise undo the first compilation.
        callShort();
        long start = System.nanoTime();
        for (int tries = 1; System.nanoTime() - start < PATIENCE_NANOS; tries++) {
            for (int n = 0; n < EMPTY_CALLS_PER_TRY; n++) {
                callEmpty();
            }
            long nanos = timeShortCall();
            if (tries >= TRIES_FOR_THE_JIT) {
                // The first call after a pause finds the caches cold.
                if (Math.min(nanos, timeShortCall()) <= fast) {
                    return true;
                }
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
        return false;
    }

    private long timeShortCall() {
        long start = System.nanoTime();
        callShort();
        return System.nanoTime() - start;
    }
}
