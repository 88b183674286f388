package org.jshmem.transport.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where the {@link ProgressAgent} waits for work, and how other threads wake it. While the program's threads poll the
 * sockets, the agent parks for a millisecond at a time and ignores them. If it slept in the selector, every message
 * would wake it, which costs the sender microseconds. When nobody polls, it does sleep in the selector.
 */
final class AgentSelector {
    private static final long PARK_NANOS = 1_000_000;

    final Selector selector;
    private volatile boolean polled;
    private volatile boolean sleeping;
    private volatile @Nullable Thread parkedAgent;

    AgentSelector() throws IOException {
        this.selector = Selector.open();
    }

    void notePoll() {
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
    void noteUnsent() {
        if (sleeping) {
            sleeping = false;
            selector.wakeup();
        }
    }

    void wakeAgent() {
        selector.wakeup();
        LockSupport.unpark(parkedAgent);
    }

    /**
     * Rests for a while, and passes on the keys that are ready.
     *
     * @param limitMillis the longest sleep, or 0 for no limit
     */
    void rest(ConnectionPoller connections, long limitMillis, Consumer<SelectionKey> ready) throws IOException {
        parkedAgent = Thread.currentThread();
        if (polled) {
            polled = false;
            LockSupport.parkNanos(PARK_NANOS);
            parkedAgent = null;
            selector.selectNow(ready);
            return;
        }
        parkedAgent = null;
        sleeping = true;
        if (connections.anyUnsent()) {
            sleeping = false;
            selector.select(ready, 1);
        } else {
            selector.select(ready, limitMillis);
            sleeping = false;
        }
    }
}
