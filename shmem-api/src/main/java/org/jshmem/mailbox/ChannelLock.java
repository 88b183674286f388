package org.jshmem.mailbox;

import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.spml.Waiter;

/**
 * A lock that is seldom contended, and not reentrant. Unlike the JDK's, it needs no full fence to unlock, and a message
 * passes three unlocks on its way.
 */
final class ChannelLock {
    private static final int SPINS = 100;
    private static final long NAP_NANOS = 20_000;

    private final AtomicBoolean held = new AtomicBoolean();

    boolean tryLock() {
        return held.compareAndSet(false, true);
    }

    void lock() {
        for (long tries = 0; !tryLock(); tries++) {
            if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                Waiter.nap(NAP_NANOS);
            }
        }
    }

    void unlock() {
        held.setRelease(false);
    }
}
