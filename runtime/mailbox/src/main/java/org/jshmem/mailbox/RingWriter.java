package org.jshmem.mailbox;

import static org.jshmem.mailbox.MailboxLayout.FRAME_ALIGNMENT;
import static org.jshmem.mailbox.MailboxLayout.HEADER_BYTES;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;

/** This PE's end of the ring that another keeps for it. */
final class RingWriter extends BatchWriter {
    private final MailboxMemory memory;
    private final Doorbells doorbells;
    private final int receiver;
    private final long bytesReadWord;

    /** The ring's offset in the receiver's heap, or 0 until that has answered the first press of its doorbell. */
    private long ring;

    private int capacity;
    private long written;

    RingWriter(MailboxMemory memory, Doorbells doorbells, BatchPool pool, int receiver) {
        super(pool);
        this.memory = memory;
        this.doorbells = doorbells;
        this.receiver = receiver;
        this.bytesReadWord = memory.layout().bytesReadWord(receiver);
        doorbells.press(receiver);
    }

    @Override
    void announce() {
        doorbells.press(receiver);
    }

    @Override
    int write(byte[] bytes, int from, int length, int round) {
        if (ring == 0) {
            long place = memory.readOwn(memory.layout().ringPlaceWord(receiver));
            ring = MailboxLayout.ringOffset(place);
            capacity = MailboxLayout.ringBytes(place);
        }
        int done = from;
        while (ring != 0 && done < length) {
            int at = (int) written & (capacity - 1);
            // The next header needs a place too, since it is cleared before this one is shown.
            int free = capacity - (int) (written - memory.readOwn(bytesReadWord)) - FRAME_ALIGNMENT;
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
            port.fence(receiver);
            port.store(receiver, at, Long.BYTES, header);
            port.fence(receiver);
        } else {
            MemorySegment.copy(bytes, from, mapped, ValueLayout.JAVA_BYTE, at + HEADER_BYTES, length);
            WordAccess.store(mapped, nextHeader, Long.BYTES, 0);
            WordAccess.store(mapped, at, Long.BYTES, header);
        }
    }
}
