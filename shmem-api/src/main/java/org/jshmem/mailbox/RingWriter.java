package org.jshmem.mailbox;

import static org.jshmem.mailbox.MailboxLayout.FRAME_ALIGNMENT;
import static org.jshmem.mailbox.MailboxLayout.HEADER_BYTES;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayDeque;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;

/** This PE's end of the ring that another keeps for it, and the batches that wait for room there. */
final class RingWriter {
    private final MailboxMemory memory;
    private final Doorbells doorbells;
    private final BatchPool pool;
    private final int receiver;
    private final int capacity;
    private final long creditPart;
    private final ArrayDeque<MessageBatch> backlog = new ArrayDeque<>(2);
    private volatile long backlogBytes;

    /** The ring's offset in the receiver's heap, or 0 until that has answered the first ring of its doorbell. */
    private long ring;

    private long written;

    RingWriter(MailboxMemory memory, Doorbells doorbells, BatchPool pool, int receiver) {
        this.memory = memory;
        this.doorbells = doorbells;
        this.pool = pool;
        this.receiver = receiver;
        this.capacity = memory.layout().ringBytes();
        this.creditPart = memory.layout().credit(receiver);
        doorbells.ring(receiver);
    }

    /** Any thread may ask. */
    long backlogBytes() {
        return backlogBytes;
    }

    /** Writes what fits, and queues the rest. It keeps an array that holds more than a batch. */
    void send(byte[] bytes, int length, int round) {
        int moved = backlog.isEmpty() ? write(bytes, 0, length, round) : 0;
        if (moved > 0) {
            doorbells.ring(receiver);
        }
        if (moved < length) {
            queue(bytes, moved, length, round);
        }
    }

    /** Writes what now fits of the backlog, and returns whether that was anything. */
    boolean push() {
        long before = written;
        for (MessageBatch batch = backlog.peek(); batch != null; batch = backlog.peek()) {
            int moved = write(batch.bytes, batch.moved, batch.size, batch.round);
            backlogBytes = backlogBytes() - (moved - batch.moved);
            batch.moved = moved;
            if (moved < batch.size) {
                break;
            }
            pool.give(backlog.remove());
        }
        if (written != before) {
            doorbells.ring(receiver);
        }
        return written != before;
    }

    private void queue(byte[] bytes, int moved, int length, int round) {
        MessageBatch last = backlog.peekLast();
        if (length > memory.layout().batchBytes()) {
            last = new MessageBatch(bytes);
            last.size = length;
            last.round = round;
            backlog.add(last);
        } else {
            if (last == null || last.moved > 0 || !last.hasRoom(length, round)) {
                last = pool.take(length, memory.rank(), round);
                backlog.add(last);
            }
            last.append(bytes, length);
        }
        last.moved = moved;
        backlogBytes = backlogBytes() + length - moved;
    }

    /** Writes a batch from an index on, and returns the index that it reached. */
    private int write(byte[] bytes, int from, int length, int round) {
        if (ring == 0) {
            ring = memory.own(memory.layout().grant(receiver));
        }
        int done = from;
        while (ring != 0 && done < length) {
            int at = (int) written & (capacity - 1);
            // The next header needs a place too, since it is cleared before this one is shown.
            int free = capacity - (int) (written - memory.own(creditPart)) - FRAME_ALIGNMENT;
            int part = Math.min(length - done, Math.min(free, capacity - at) - HEADER_BYTES);
            if (part <= 0) {
                break;
            }
            written += MailboxLayout.frameBytes(part);
            writeFrame(ring + at, MailboxLayout.header(length, round, part), bytes, done, part);
            done += part;
        }
        return done;
    }

    /** Not a putSignal, which would go out over TCP by itself, ahead of the doorbell. */
    private void writeFrame(long at, long header, byte[] bytes, int from, int length) {
        Port port = memory.port();
        long nextHeader = ring + (written & (capacity - 1));
        MemorySegment mapped = port.direct(receiver);
        if (mapped == null) {
            port.put(receiver, at + HEADER_BYTES, bytes, from, length);
            port.store(receiver, nextHeader, Long.BYTES, 0);
            port.fence();
            port.store(receiver, at, Long.BYTES, header);
            port.fence();
        } else {
            MemorySegment.copy(bytes, from, mapped, ValueLayout.JAVA_BYTE, at + HEADER_BYTES, length);
            WordAccess.store(mapped, nextHeader, Long.BYTES, 0);
            WordAccess.store(mapped, at, Long.BYTES, header);
        }
    }
}
