package org.jshmem.collectives;

import org.jshmem.collectives.rules.Selection;
import org.jshmem.collectives.wire.Layout;
import org.jshmem.collectives.wire.Seat;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.spml.Member;
import org.jshmem.spml.Spml;

/** Makes one PE's groups. Thread-safe. */
final class Groups {
    private final Spml spml;
    private final Roster roster;
    private final Selection selection;
    private final Whereabouts whereabouts;
    private final int preallocateUpTo;

    Groups(Spml spml, Roster roster, Selection selection, int preallocateUpTo) {
        this.spml = spml;
        this.roster = roster;
        this.selection = selection;
        this.whereabouts = new Whereabouts(spml.member(), roster.whereabouts());
        spml.member().waiting().reportCollectives(whereabouts);
        this.preallocateUpTo = preallocateUpTo;
    }

    /** The offset of a new block for a group of this size. */
    static long reserve(Member me, int size, int preallocateUpTo) {
        return me.heap()
                .pool()
                .allocate(Layout.of(size, size <= preallocateUpTo).bytes(), Layout.ALIGNMENT);
    }

    long reserve(int size) {
        return reserve(spml.member(), size, preallocateUpTo);
    }

    void unreserve(long block) {
        spml.member().heap().pool().free(block);
    }

    Whereabouts whereabouts() {
        return whereabouts;
    }

    /** A group of some members of another, given the new blocks of all of those. */
    Group form(long id, Seat parent, int[] ranks, long[] blocksByParentRank) {
        int[] worldPes = new int[ranks.length];
        long[] blocks = new long[ranks.length];
        for (int pe = 0; pe < ranks.length; pe++) {
            worldPes[pe] = parent.worldPe(ranks[pe]);
            blocks[pe] = blocksByParentRank[ranks[pe]];
        }
        return form(id, worldPes, blocks);
    }

    /** {@code id} is the same on all members, and differs from that of any other group of theirs. */
    Group form(long id, int[] worldPes, long[] blocks) {
        Shape shape = roster.shape(worldPes);
        Layout layout = Layout.of(worldPes.length, worldPes.length <= preallocateUpTo);
        Seat seat = new Seat(spml, worldPes, blocks, shape, layout);
        return new Group(this, seat, Signature.mix(id + worldPes[0]), selection.decide(shape, seat.rank() == 0));
    }
}
