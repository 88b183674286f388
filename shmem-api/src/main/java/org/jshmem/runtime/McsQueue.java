package org.jshmem.runtime;

import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Port;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jshmem.spml.WordAccess;

/**
 * A lock's queue of PEs, after Mellor-Crummey and Scott: each PE waits on its own memory, and its predecessor hands
 * over. One thread of a PE uses it at a time. PEs are stored plus one, so that zero means none.
 *
 * <pre>
 * 0                            64                 72
 * | tail (on the home PE only) | next in the queue | granted |
 * </pre>
 */
public final class McsQueue {
    public static final long LONGS = 16;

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

    private final PeRuntime pe;
    private final Port port;
    private final int home;
    private final long me;
    private final long tail;
    private final long next;
    private final long granted;

    public McsQueue(SymmetricBlock block, int home) {
        this.pe = block.pe;
        this.port = pe.internalPort;
        this.home = home;
        this.me = pe.job.rank() + 1L;
        this.tail = block.offset;
        this.next = block.offset + BlockAllocator.CACHE_LINE;
        this.granted = next + Long.BYTES;
    }

    /** Joins the queue, and returns the PE ahead of this one, or -1 if the lock is now held. */
    public int join() {
        reset();
        int ahead = (int) port.fetch(home, tail, Long.BYTES, AtomicOp.SET, me, 0) - 1;
        if (ahead >= 0) {
            tell(ahead, next, me);
        }
        return ahead;
    }

    /** Takes the lock if the queue is empty. */
    public boolean tryJoin() {
        reset();
        return port.fetch(home, tail, Long.BYTES, AtomicOp.COMPARE_SWAP, me, 0) == 0;
    }

    public boolean isGranted() {
        return WordAccess.load(pe.memory, granted, Long.BYTES) != 0;
    }

    /** Passes the held lock on. */
    public void leave() {
        if (successor() < 0 && port.fetch(home, tail, Long.BYTES, AtomicOp.COMPARE_SWAP, 0, me) == me) {
            return;
        }
        for (long state = Waiter.START; successor() < 0; ) {
            state = pe.waiter.idle(state, SUCCESSOR, 0, 0);
        }
        tell(successor(), granted, 1);
    }

    private int successor() {
        return (int) WordAccess.load(pe.memory, next, Long.BYTES) - 1;
    }

    private void reset() {
        WordAccess.store(pe.memory, next, Long.BYTES, 0);
        WordAccess.store(pe.memory, granted, Long.BYTES, 0);
    }

    private void tell(int target, long word, long value) {
        port.store(target, word, Long.BYTES, value);
        port.flush(target);
    }
}
