package org.jshmem.tasks;

import java.lang.foreign.MemorySegment;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;

/**
 * The words that the PEs of one farm share: a zeroed block on each, reached by rank in the team.
 *
 * <pre>
 * 0      8      16    24              64                        128                      256
 * | LEFT | STOP | END | STOP_CLAIMED  | DONE_BELOW: 8 children  | INDICATOR: 16 levels   |
 * </pre>
 */
final class FarmMemory {
    static final long BYTES = 256;
    static final long ALIGNMENT = 64;

    /** How many tasks wait in this PE's queue. It may be negative, which counts as none. */
    static final long LEFT = 0;

    /** Not zero once any PE has failed. */
    static final long STOP = 8;

    /** The position after the queue's last task, or a mark while a PE changes it. */
    static final long END = 16;

    /** On PE 0: not zero once some PE has taken it on itself to stop all. */
    static final long STOP_CLAIMED = 24;

    /** What each child in the tree of {@link FarmProgress} has reported. */
    static final long DONE_BELOW = 64;

    /** The nodes of the {@link WorkIndicator} that this PE holds, by level. */
    static final long INDICATOR = 128;

    final int rank;
    final int size;
    private final Port port;
    private final MemorySegment heap;
    private final long[] blocks;
    private final long ownBlock;

    FarmMemory(Port port, MemorySegment heap, long[] blocks, int rank) {
        this.port = port;
        this.heap = heap;
        this.blocks = blocks;
        this.rank = rank;
        this.size = blocks.length;
        this.ownBlock = blocks[rank];
    }

    long loadOwn(long word) {
        return WordAccess.load(heap, ownBlock + word, Long.BYTES);
    }

    long fetchAddOwn(long word, long operand) {
        return WordAccess.fetch(heap, ownBlock + word, Long.BYTES, AtomicOp.ADD, operand, 0);
    }

    long load(int pe, long word) {
        return fetch(pe, word, AtomicOp.FETCH, 0);
    }

    long fetch(int pe, long word, AtomicOp op, long operand) {
        return port.fetch(pe, blocks[pe] + word, Long.BYTES, op, operand, 0);
    }

    boolean compareAndSet(int pe, long word, long expected, long value) {
        return port.fetch(pe, blocks[pe] + word, Long.BYTES, AtomicOp.COMPARE_SWAP, value, expected) == expected;
    }

    /** Sends an update at once, after all earlier ones to that PE, and does not wait for it. */
    void post(int pe, long word, AtomicOp op, long operand) {
        port.fence(pe);
        port.update(pe, blocks[pe] + word, Long.BYTES, op, operand);
        port.flush(pe);
    }

    /** Completes all that was posted, as is needed before any PE frees its block. */
    void quiet() {
        port.quiet();
    }
}
