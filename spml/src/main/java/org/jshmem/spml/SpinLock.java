package org.jshmem.spml;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A lock for short sections, and not reentrant. It costs one atomic instruction where ReentrantLock costs two. */
public final class SpinLock {
    private static final int SPINS = 200;
    private static final long NAP_NANOS = 20_000;
    private static final VarHandle HELD;

    static {
        try {
            HELD = MethodHandles.lookup().findVarHandle(SpinLock.class, "held", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    /** An int, since the quick compiler has no instruction for a boolean's compare-and-set. */
    private volatile int held;

    public boolean tryLock() {
        return held == 0 && HELD.compareAndSet(this, 0, 1);
    }

    public void lock() {
        for (int spins = 0; !tryLock(); ) {
            if (spins < SPINS) {
                spins++;
                Thread.onSpinWait();
            } else if (Thread.currentThread().isVirtual()) {
                // Those that only yield can keep every carrier, for good, from a holder that has lost its own.
                Waiter.nap(NAP_NANOS);
            } else {
                Thread.yield();
            }
        }
    }

    public void unlock() {
        HELD.setRelease(this, 0);
    }
}
