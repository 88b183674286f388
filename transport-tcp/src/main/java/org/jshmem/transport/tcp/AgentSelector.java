package org.jshmem.transport.tcp;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How the agent rests, and who may wake it. While waiters poll, it naps and ignores the sockets: asleep in select, it
 * would be woken by every message, which costs the sender microseconds. Otherwise it sleeps in select.
 */
final class AgentSelector {
    private static final long NAP_NANOS = 1_000_000;

    final Selector selector;
    private volatile boolean polled;
    private volatile boolean sleeping;
    private volatile @Nullable Thread napper;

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
        LockSupport.unpark(napper);
    }

    /** Called after a link's volatile flag was set, which pairs with the order in {@link #rest}. */
    void noteUnsent() {
        if (sleeping) {
            sleeping = false;
            selector.wakeup();
        }
    }

    void ring() {
        selector.wakeup();
        LockSupport.unpark(napper);
    }

    /**
     * Rests for a while, and passes on the keys that are ready.
     *
     * @param limitMillis the longest sleep, or 0 for no limit
     */
    void rest(ConnectionPoller connections, long limitMillis, Consumer<SelectionKey> ready) throws IOException {
        napper = Thread.currentThread();
        if (polled) {
            polled = false;
            LockSupport.parkNanos(NAP_NANOS);
            napper = null;
            selector.selectNow(ready);
            return;
        }
        napper = null;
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
