package org.jshmem.mailbox;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One PE's ends of the rings to and from its peers. Each is made at first use, and only busy ones cost time. */
final class PeerRings {
    private static final int LOOKS_BEFORE_IDLE = 128;

    private final MailboxMemory memory;
    private final Doorbells doorbells;
    private final BatchPool pool;
    private final ArrivedBatches arrived;
    private final @Nullable RingWriter[] writers;
    private final @Nullable RingReader[] readers;
    private final List<RingReader> watched = new ArrayList<>();
    private final IntConsumer watch = this::watch;

    PeerRings(MailboxMemory memory, BatchPool pool, ArrivedBatches arrived) {
        this.memory = memory;
        this.doorbells = new Doorbells(memory);
        this.pool = pool;
        this.arrived = arrived;
        this.writers = new RingWriter[memory.layout().pes()];
        this.readers = new RingReader[memory.layout().pes()];
    }

    RingWriter writer(int pe) {
        RingWriter writer = writers[pe];
        if (writer == null) {
            writer = new RingWriter(memory, doorbells, pool, pe);
            writers[pe] = writer;
        }
        return writer;
    }

    /** Adds what the rings hold to the arrived batches, and returns whether that was anything. */
    boolean receive() {
        if (doorbells.anyIsPressed()) {
            doorbells.forEachPressed(watch);
        }
        boolean moved = false;
        // The JIT would make several copies of a counted loop, and take that much longer.
        for (int i = 0; i < watched.size(); ) {
            RingReader reader = watched.get(i);
            boolean isLastLook = ++reader.emptyLooks == LOOKS_BEFORE_IDLE;
            if (isLastLook) {
                doorbells.reset(reader.sender);
            }
            if (reader.receive()) {
                moved = true;
                reader.emptyLooks = 0;
            } else if (isLastLook) {
                reader.emptyLooks = -1;
                watched.set(i, watched.getLast());
                watched.removeLast();
                continue;
            }
            i++;
        }
        return moved;
    }

    /** Returns when all that this PE has written is in place. */
    void quiet() {
        for (int pe = 0; pe < writers.length; pe++) {
            if (writers[pe] != null || readers[pe] != null) {
                memory.port().quiet(pe);
            }
        }
    }

    /** Gives the rings back, once no PE writes to them. */
    void release() {
        for (RingReader reader : readers) {
            if (reader != null) {
                reader.release();
            }
        }
        arrived.clear();
    }

    private void watch(int sender) {
        RingReader reader = readers[sender];
        if (reader == null) {
            reader = new RingReader(memory, arrived, sender);
            readers[sender] = reader;
        }
        if (reader.emptyLooks < 0) {
            watched.add(reader);
        }
        reader.emptyLooks = 0;
    }
}
