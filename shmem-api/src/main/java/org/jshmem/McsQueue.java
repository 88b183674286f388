package org.jshmem;

import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Port;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiting;
import org.jshmem.spml.Words;

/**
 * A lock's queue of PEs, after Mellor-Crummey and Scott: each PE waits on its own memory, and its predecessor hands
 * over. One thread of a PE uses it at a time. PEs are stored plus one, so that zero means none.
 *
 * <pre>
 * 0                            64                 72
 * | tail (on the home PE only) | next in the queue | granted |
 * </pre>
 */
final class McsQueue {
    static final long LONGS = 16;

    private static final WaitReason SUCCESSOR = new WaitReason() {
        @Override
        public String describe(long a, long b) {
            return "the next PE in a lock's queue to announce itself";
        }

        @Override
        public boolean endsByItself() {
            return true;
        }
    };

    private final Pe pe;
    private final Port port;
    private final int home;
    private final long me;
    private final long tail;
    private final long next;
    private final long granted;

    McsQueue(Block block, int home) {
        this.pe = block.pe;
        this.port = pe.internalPort;
        this.home = home;
        this.me = pe.job.rank() + 1L;
        this.tail = block.offset;
        this.next = block.offset + Blocks.CACHE_LINE;
        this.granted = next + Long.BYTES;
    }

    /** Joins the queue, and returns the PE ahead of this one, or -1 if the lock is now held. */
    int join() {
        reset();
        int ahead = (int) port.fetch(home, tail, Long.BYTES, AtomicOp.SET, me, 0) - 1;
        if (ahead >= 0) {
            tell(ahead, next, me);
        }
        return ahead;
    }

    /** Takes the lock if the queue is empty. */
    boolean tryJoin() {
        reset();
        return port.fetch(home, tail, Long.BYTES, AtomicOp.COMPARE_SWAP, me, 0) == 0;
    }

    boolean isGranted() {
        return Words.load(pe.memory, granted, Long.BYTES) != 0;
    }

    /** Passes the held lock on. */
    void leave() {
        if (successor() < 0 && port.fetch(home, tail, Long.BYTES, AtomicOp.COMPARE_SWAP, 0, me) == me) {
            return;
        }
        for (long state = Waiting.START; successor() < 0; ) {
            state = pe.waiting.idle(state, SUCCESSOR, 0, 0);
        }
        tell(successor(), granted, 1);
    }

    private int successor() {
        return (int) Words.load(pe.memory, next, Long.BYTES) - 1;
    }

    private void reset() {
        Words.store(pe.memory, next, Long.BYTES, 0);
        Words.store(pe.memory, granted, Long.BYTES, 0);
    }

    private void tell(int target, long word, long value) {
        port.store(target, word, Long.BYTES, value);
        port.flush(target);
    }
}
