package org.jshmem.collectives.wire;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import org.jshmem.collectives.kernels.Reduction;

/**
 * The members of a group that map each other's heaps, with ranks of their own. An algorithm works on their buffers
 * between {@link #expose} and {@link #sync}.
 */
public final class Host {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private final Seat seat;
    private final Wire wire;
    private final Reduction reduction;
    private final Circle circle;
    private final int[] members;
    private final MemorySegment[] memories;
    private final long[] blocks;

    /** What each of the two counters held when it last let everyone through. */
    private final long[] totals = new long[2];

    private int counter;

    Host(Seat seat, Wire wire, Reduction reduction, Scratch scratch) {
        this.seat = seat;
        this.wire = wire;
        this.reduction = reduction;
        this.members = seat.shape().membersWith(seat.rank());
        this.circle = new Circle(wire, reduction, scratch, seat.heap(), members, rankOf(seat.rank()));
        this.memories = new MemorySegment[members.length];
        this.blocks = new long[members.length];
        for (int pe = 0; pe < members.length; pe++) {
            memories[pe] = Objects.requireNonNull(seat.mapped(members[pe]));
            blocks[pe] = seat.block(members[pe]);
        }
    }

    public Circle circle() {
        return circle;
    }

    public int size() {
        return members.length;
    }

    public int rank() {
        return circle.rank();
    }

    /** The rank on this host of a member of the group; negative if it is on another. */
    public int rankOf(int groupRank) {
        return Arrays.binarySearch(members, groupRank);
    }

    public Reduction reduction() {
        return reduction;
    }

    public MemorySegment memory(int pe) {
        return memories[pe];
    }

    /** Names this PE's buffers, and returns when all on the host have named theirs. */
    public void expose(long dest, long source) {
        update(Layout.EXPOSED_DEST, dest);
        update(Layout.EXPOSED_SOURCE, source);
        if (wire.agreed()) {
            sync();
        } else {
            wire.agree();
        }
    }

    public long dest(int pe) {
        return (long) LONG.get(memories[pe], blocks[pe] + Layout.EXPOSED_DEST);
    }

    public long source(int pe) {
        return (long) LONG.get(memories[pe], blocks[pe] + Layout.EXPOSED_SOURCE);
    }

    /** Copies from one PE's heap to another's. */
    public void copy(int toPe, long to, int fromPe, long from, long bytes) {
        if (toPe != fromPe || to != from) {
            MemorySegment.copy(memories[fromPe], from, memories[toPe], to, bytes);
        }
    }

    /**
     * Tries to pin up a few bytes where they outlast this call, so that nobody need wait for their readers. If that
     * works, it returns when all have pinned theirs. The host must be the whole group.
     */
    public boolean pin(long source, long bytes) {
        if (!wire.waiveBarrier(bytes)) {
            return false;
        }
        copy(rank(), pinned(rank()), rank(), source, bytes);
        sync();
        return true;
    }

    public long pinned(int pe) {
        return wire.ownInbox(seat, members[pe]);
    }

    /** A barrier among these PEs. */
    public void sync() {
        if (seat.shape().crowded()) {
            count();
        } else {
            circle.disseminate();
        }
    }

    /** With a central counter each PE needs the CPU once, not once per step. Each adds the tag, so only a match sums up. */
    private void count() {
        MemorySegment memory = memories[0];
        long at = blocks[0] + Layout.COUNTERS + (long) counter * Long.BYTES;
        long addend = wire.tag() | 1;
        long total = totals[counter] + members.length * addend;
        if ((long) LONG.getAndAdd(memory, at, addend) + addend != total) {
            try {
                wire.awaitWord(memory, at, total);
            } catch (RuntimeException e) {
                long _ = (long) LONG.getAndAdd(memory, at, -addend);
                throw e;
            }
        }
        totals[counter] = total;
        counter ^= 1;
    }

    /** Leaving an unchanged word alone keeps its line in the readers' caches. */
    private void update(long part, long value) {
        long at = blocks[rank()] + part;
        if ((long) LONG.get(seat.heap(), at) != value) {
            LONG.set(seat.heap(), at, value);
        }
    }
}
