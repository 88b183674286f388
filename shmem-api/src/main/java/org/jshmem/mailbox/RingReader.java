package org.jshmem.mailbox;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import org.jshmem.spml.WordAccess;

/** The ring that this PE keeps for one sender. */
final class RingReader {
    final int sender;

    /** How many looks in a row have found nothing, or -1 while the ring is not watched. */
    int emptyLooks = -1;

    private final MailboxMemory memory;
    private final MemorySegment heap;
    private final ArrivedBatches arrived;
    private final int capacity;
    private final long ring;
    private long read;
    private long credited;

    /** Makes the ring, and tells the sender where it is. */
    RingReader(MailboxMemory memory, ArrivedBatches arrived, int sender) {
        this.memory = memory;
        this.heap = memory.heap();
        this.arrived = arrived;
        this.sender = sender;
        this.capacity = memory.layout().ringBytes();
        this.ring = memory.pool().allocate(capacity, MailboxLayout.ALIGNMENT);
        memory.tell(sender, memory.layout().grant(memory.rank()), ring);
    }

    /** Moves what the ring holds to the Java heap, and returns whether that was anything. */
    boolean receive() {
        long before = read;
        // No credit is given meanwhile, so this ends within one lap.
        while (true) {
            long at = ring + (read & (capacity - 1));
            long header = WordAccess.load(heap, at, Long.BYTES);
            if (header == 0) {
                break;
            }
            copy(header, at + MailboxLayout.HEADER_BYTES);
            read += MailboxLayout.frameBytes(MailboxLayout.partLength(header));
        }
        if (read - credited >= capacity / 4) {
            credited = read;
            memory.tell(sender, memory.layout().credit(memory.rank()), read);
        }
        return read != before;
    }

    void release() {
        memory.pool().free(ring);
    }

    private void copy(long header, long from) {
        int part = MailboxLayout.partLength(header);
        MessageBatch batch = arrived.forPart(sender, header);
        MemorySegment.copy(heap, JAVA_BYTE, from, batch.bytes, batch.size, part);
        batch.size += part;
    }
}
