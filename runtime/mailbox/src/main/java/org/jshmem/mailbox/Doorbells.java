package org.jshmem.mailbox;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.function.IntConsumer;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;

/**
 * Tells a receiver which rings to look at, so that a poll reads one word for all its idle peers.
 *
 * <p>A sender sets its bit, and then the summary's bit for that word. The receiver leaves the sender's bit set for as
 * long as it watches the ring, and a sender that can see this does not press again. The sender writes the ring and then
 * reads the bit; the receiver clears the bit and then reads the ring. With a full fence in each, one sees the other.
 */
final class Doorbells {
    private final MailboxMemory memory;
    private final long block;
    private final long ownWord;
    private final long ownBit;
    private final long ownSummaryBit;

    Doorbells(MailboxMemory memory) {
        this.memory = memory;
        this.block = memory.blocks()[memory.rank()];
        this.ownWord = MailboxLayout.doorbellWord(memory.rank() / Long.SIZE);
        this.ownBit = bit(memory.rank());
        this.ownSummaryBit = bit(memory.rank() / Long.SIZE);
    }

    /** Makes a PE look at what this one has written to it, and sends all that. */
    void press(int pe) {
        Port port = memory.port();
        long theirs = memory.blocks()[pe];
        MemorySegment mapped = port.direct(pe);
        VarHandle.fullFence();
        if (mapped == null || (WordAccess.load(mapped, theirs + ownWord, Long.BYTES) & ownBit) == 0) {
            port.update(pe, theirs + ownWord, Long.BYTES, AtomicOp.OR, ownBit);
            port.fence(pe);
            port.update(pe, theirs + MailboxLayout.SUMMARY, Long.BYTES, AtomicOp.OR, ownSummaryBit);
            port.flush(pe);
        }
    }

    boolean anyIsPressed() {
        return WordAccess.load(memory.heap(), block + MailboxLayout.SUMMARY, Long.BYTES) != 0;
    }

    /** Names each PE that has pressed since the last call, and perhaps some that are being watched. */
    void forEachPressed(IntConsumer sender) {
        long summary = WordAccess.fetch(memory.heap(), block + MailboxLayout.SUMMARY, Long.BYTES, AtomicOp.SET, 0, 0);
        int words = memory.layout().doorbellWords();
        for (; summary != 0; summary &= summary - 1) {
            for (int word = Long.numberOfTrailingZeros(summary); word < words; word += Long.SIZE) {
                for (long bits = memory.readOwn(MailboxLayout.doorbellWord(word)); bits != 0; bits &= bits - 1) {
                    sender.accept(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
                }
            }
        }
    }

    /** Makes a sender press next time. The caller must then look at its ring once more. */
    void reset(int sender) {
        long word = block + MailboxLayout.doorbellWord(sender / Long.SIZE);
        WordAccess.update(memory.heap(), word, Long.BYTES, AtomicOp.AND, ~bit(sender));
        VarHandle.fullFence();
    }

    private static long bit(int index) {
        return 1L << (index % Long.SIZE);
    }
}
