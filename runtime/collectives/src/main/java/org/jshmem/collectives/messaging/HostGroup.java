package org.jshmem.collectives.messaging;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import org.jshmem.collectives.kernels.CurrentReduction;

/**
 * The members of a group that map each other's heaps, with ranks of their own. An algorithm works on their buffers
 * between {@link #expose} and {@link #sync}.
 */
public final class HostGroup {
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private final GroupMember member;
    private final GroupMessenger messenger;
    private final CurrentReduction reduction;
    private final RankGroup ranks;
    private final int[] members;
    private final MemorySegment[] memories;
    private final long[] blocks;

    /** What each of the two counters held when it last let everyone through. */
    private final long[] totals = new long[2];

    private int counter;

    HostGroup(GroupMember member, GroupMessenger messenger, CurrentReduction reduction, ScratchSpace scratch) {
        this.member = member;
        this.messenger = messenger;
        this.reduction = reduction;
        this.members = member.hostLayout().membersWith(member.rank());
        this.ranks = new RankGroup(messenger, reduction, scratch, member.heap(), members, rankOf(member.rank()));
        this.memories = new MemorySegment[members.length];
        this.blocks = new long[members.length];
        for (int pe = 0; pe < members.length; pe++) {
            memories[pe] = Objects.requireNonNull(member.mapped(members[pe]));
            blocks[pe] = member.block(members[pe]);
        }
    }

    public RankGroup ranks() {
        return ranks;
    }

    public int size() {
        return members.length;
    }

    public int rank() {
        return ranks.rank();
    }

    /** The rank on this host of a member of the group; negative if it is on another. */
    public int rankOf(int groupRank) {
        return Arrays.binarySearch(members, groupRank);
    }

    public CurrentReduction reduction() {
        return reduction;
    }

    public MemorySegment memory(int pe) {
        return memories[pe];
    }

    /** Names this PE's buffers, and returns when all on the host have named theirs. */
    public void expose(long dest, long source) {
        update(GroupBlockLayout.EXPOSED_DEST, dest);
        update(GroupBlockLayout.EXPOSED_SOURCE, source);
        if (messenger.isConfirmed()) {
            sync();
        } else {
            messenger.confirmSameCall();
        }
    }

    public long dest(int pe) {
        return (long) LONG.get(memories[pe], blocks[pe] + GroupBlockLayout.EXPOSED_DEST);
    }

    public long source(int pe) {
        return (long) LONG.get(memories[pe], blocks[pe] + GroupBlockLayout.EXPOSED_SOURCE);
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
    public boolean tryCopyToInbox(long source, long bytes) {
        if (!messenger.waiveBarrier(bytes)) {
            return false;
        }
        copy(rank(), inboxOf(rank()), rank(), source, bytes);
        sync();
        return true;
    }

    public long inboxOf(int pe) {
        return messenger.ownInbox(member, members[pe]);
    }

    /** A barrier among these PEs. */
    public void sync() {
        if (member.hostLayout().crowded()) {
            count();
        } else {
            ranks.disseminate();
        }
    }

    /** With a central counter each PE needs the CPU once, not once per step. Each adds the tag, so only a match sums up. */
    private void count() {
        MemorySegment memory = memories[0];
        long at = blocks[0] + GroupBlockLayout.COUNTERS + (long) counter * Long.BYTES;
        long addend = messenger.tag() | 1;
        long total = totals[counter] + members.length * addend;
        if ((long) LONG.getAndAdd(memory, at, addend) + addend != total) {
            try {
                messenger.awaitWord(memory, at, total);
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
        if ((long) LONG.get(member.heap(), at) != value) {
            LONG.set(member.heap(), at, value);
        }
    }
}
