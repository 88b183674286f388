package org.jshmem.mailbox;

import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.jshmem.memheap.HeapRegion;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;

/**
 * One PE's way to the blocks of a mailbox, by rank in the team.
 *
 * @param heap this PE's heap, of which {@code pool} is a part
 */
@SuppressWarnings("ArrayRecordComponent")
record MailboxMemory(MailboxLayout layout, Port port, MemorySegment heap, HeapRegion pool, long[] blocks, int rank) {
    /** The second blocks, of a mailbox that routes. */
    MailboxMemory forHops(int peers) {
        long[] second =
                LongStream.of(blocks).map(block -> block + layout.blockBytes()).toArray();
        return new MailboxMemory(layout.forHops(peers), port, heap, pool, second, rank);
    }

    /** An acquiring load from this PE's block. */
    long readOwn(long word) {
        return WordAccess.load(heap, blocks[rank] + word, Long.BYTES);
    }

    /** Writes a word of a member's block, after all that this PE has read, and sends it at once. */
    void writeTo(int pe, long word, long value) {
        port.fence(pe);
        port.store(pe, blocks[pe] + word, Long.BYTES, value);
        port.flush(pe);
    }
}
