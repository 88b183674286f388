package org.jshmem.collectives;

import java.util.BitSet;
import java.util.Objects;
import org.jshmem.bootstrap.Ranks;
import org.jshmem.collectives.rules.CollSettings;
import org.jshmem.collectives.rules.Selection;
import org.jshmem.mca.Fault;
import org.jshmem.spml.Member;
import org.jshmem.spml.Spml;

/** One PE's predefined groups. */
public final class Collectives {
    private static final long WORLD_ID = Signature.mix(1);
    private static final long SHARED_ID = Signature.mix(2);

    private final Group world;
    private final Group shared;

    private Collectives(Group world, Group shared) {
        this.world = world;
        this.shared = shared;
    }

    /**
     * Collective: call it on the thread that will run the program.
     *
     * @throws Fault on all PEs if any has bad rules, or if their rules differ
     */
    public static Collectives start(Spml spml) {
        Member me = spml.member();
        Selection selection = null;
        String problem = "";
        try {
            selection = Selection.read(me.settings(), me.rank());
        } catch (Fault fault) {
            problem = fault.getMessage();
        }
        int limit = me.settings().get(CollSettings.PREALLOCATE_LIMIT);
        Roster roster = Roster.exchange(me, entry(spml, limit, selection == null ? 0 : selection.digest(), problem));
        Groups groups = new Groups(spml, roster, Objects.requireNonNull(selection), limit);

        int[] all = new int[me.size()];
        long[] worldBlocks = new long[all.length];
        for (int pe = 0; pe < all.length; pe++) {
            all[pe] = pe;
            worldBlocks[pe] = roster.entry(pe).worldBlock();
        }
        int[] near = roster.neighbours(me.rank());
        long[] sharedBlocks = new long[near.length];
        for (int pe = 0; pe < near.length; pe++) {
            sharedBlocks[pe] = roster.entry(near[pe]).sharedBlock();
        }
        return new Collectives(groups.form(WORLD_ID, all, worldBlocks), groups.form(SHARED_ID, near, sharedBlocks));
    }

    private static Roster.Entry entry(Spml spml, int preallocateUpTo, long rules, String problem) {
        Member me = spml.member();
        BitSet mapped = new BitSet();
        for (int pe = 0; pe < me.size(); pe++) {
            mapped.set(pe, spml.mapping(pe).isPresent());
        }
        return new Roster.Entry(
                Groups.reserve(me, me.size(), preallocateUpTo),
                Groups.reserve(me, mapped.cardinality(), preallocateUpTo),
                me.heap().pool().allocate(Long.BYTES, Long.BYTES),
                mapped.nextSetBit(0),
                Ranks.format(mapped).hashCode(),
                me.waiting().crowded(),
                rules,
                problem);
    }

    public Group world() {
        return world;
    }

    /** The PEs that map each other's heaps. */
    public Group shared() {
        return shared;
    }
}
