package org.jshmem.mailbox;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.spml.WordAccess;

/** The ring that this PE keeps for one sender. */
final class RingReader {
    private static final AtomicBoolean HAS_WARNED = new AtomicBoolean();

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
        long place = findPlace();
        this.ring = MailboxLayout.ringOffset(place);
        this.capacity = MailboxLayout.ringBytes(place);
        memory.writeTo(sender, memory.layout().ringPlaceWord(memory.rank()), place);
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
            memory.writeTo(sender, memory.layout().bytesReadWord(memory.rank()), read);
        }
        return read != before;
    }

    void release() {
        if (capacity == memory.layout().ringBytes()) {
            memory.pool().free(ring);
        }
    }

    /** This may run inside any wait, where no exception could reach all PEs. So a full pool only makes it slower. */
    private long findPlace() {
        MailboxLayout layout = memory.layout();
        try {
            long offset = memory.pool().allocate(layout.ringBytes(), MailboxLayout.ALIGNMENT);
            return MailboxLayout.ringPlace(offset, layout.ringBytes());
        } catch (Fault full) {
            if (!HAS_WARNED.getAndSet(true)) {
                Log.warn("a mailbox is slow, since it has to use a tiny ring buffer: " + full.getMessage());
            }
            long offset = memory.blocks()[memory.rank()] + layout.spareRing(sender);
            return MailboxLayout.ringPlace(offset, layout.spareRingBytes());
        }
    }

    private void copy(long header, long from) {
        int part = MailboxLayout.partLength(header);
        MessageBatch batch = arrived.forPart(sender, header);
        MemorySegment.copy(heap, JAVA_BYTE, from, batch.bytes, batch.size, part);
        batch.size += part;
    }
}
