package org.jshmem.frames;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * How the {@link ProgressAgent} waits for work, and how other threads wake it. While the program's threads poll, the
 * agent parks for a millisecond at a time and ignores the network. If it slept on the network, every message would wake
 * it, which costs the sender microseconds. When nobody polls, it does sleep on the network.
 */
public final class AgentPacing {
    private static final long PARK_NANOS = 1_000_000;

    private final Runnable endSleep;
    private volatile boolean polled;
    private volatile boolean sleeping;
    private volatile @Nullable Thread parkedAgent;

    /** The task ends the agent's sleep in {@link AgentWork#serveWithin}, or else its next one. */
    public AgentPacing(Runnable endSleep) {
        this.endSleep = endSleep;
    }

    public void notePoll() {
        if (!polled) {
            polled = true;
        }
    }

    /** The waiter has stopped polling. */
    void handOver() {
        polled = false;
        LockSupport.unpark(parkedAgent);
    }

    /**
     * Called after a connection was listed as having something to send. That is a volatile write before this read of
     * {@code sleeping}, and {@link #rest} does the two in the other order, so at least one side sees the other.
     */
    public void noteUnsent() {
        if (sleeping) {
            sleeping = false;
            endSleep.run();
        }
    }

    public void wakeAgent() {
        endSleep.run();
        LockSupport.unpark(parkedAgent);
    }

    /**
     * Rests for a while, serves what has arrived, and returns whether there was anything.
     *
     * @param limitMillis the longest sleep, or 0 for no limit
     */
    boolean rest(ConnectionSet connections, long limitMillis, AgentWork work) throws IOException {
        parkedAgent = Thread.currentThread();
        if (polled) {
            polled = false;
            LockSupport.parkNanos(PARK_NANOS);
            parkedAgent = null;
            return work.serveNow();
        }
        parkedAgent = null;
        sleeping = true;
        if (connections.anyUnsent()) {
            sleeping = false;
            return work.serveWithin(1);
        }
        boolean moved = work.serveWithin(limitMillis);
        sleeping = false;
        return moved;
    }
}
