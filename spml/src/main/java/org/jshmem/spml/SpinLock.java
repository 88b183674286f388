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
            HELD = MethodHandles.lookup().findVarHandle(SpinLock.class, "held", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private volatile boolean held;

    public boolean tryLock() {
        return !held && HELD.compareAndSet(this, false, true);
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
        HELD.setRelease(this, false);
    }
}
