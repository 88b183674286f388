package org.jshmem.collectives;

import java.util.BitSet;
import java.util.Objects;
import org.jshmem.bootstrap.job.RankSets;
import org.jshmem.collectives.rules.CollSettings;
import org.jshmem.collectives.rules.CollectiveComponents;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Spml;

/** One PE's predefined groups. */
public final class PredefinedGroups {
    private static final long WORLD_ID = CallSignature.mix(1);
    private static final long SHARED_ID = CallSignature.mix(2);

    private final CollectiveGroup world;
    private final CollectiveGroup shared;
    private final AsyncThreads asyncThreads;

    private PredefinedGroups(CollectiveGroup world, CollectiveGroup shared, AsyncThreads asyncThreads) {
        this.world = world;
        this.shared = shared;
        this.asyncThreads = asyncThreads;
    }

    /**
     * Collective: call it on the thread that will run the program.
     *
     * @throws Fault on all PEs if any has bad rules, or if their rules differ
     */
    public static PredefinedGroups start(Spml spml) {
        return spml.environment().job().runFewPesAtATime(() -> form(spml));
    }

    private static PredefinedGroups form(Spml spml) {
        PeEnvironment me = spml.environment();
        CollectiveComponents selection = null;
        String problem = "";
        try {
            selection = CollectiveComponents.read(me.settings(), me.rank());
        } catch (Fault fault) {
            problem = fault.getMessage();
        }
        int limit = me.settings().get(CollSettings.PREALLOCATE_LIMIT);
        StartupExchange exchange =
                StartupExchange.exchange(me, entry(spml, limit, selection == null ? 0 : selection.digest(), problem));
        GroupFactory factory = new GroupFactory(spml, exchange, Objects.requireNonNull(selection), limit);

        int[] all = new int[me.size()];
        long[] worldBlocks = new long[all.length];
        for (int pe = 0; pe < all.length; pe++) {
            all[pe] = pe;
            worldBlocks[pe] = exchange.entry(pe).worldBlock();
        }
        int[] near = exchange.neighbours(me.rank());
        long[] sharedBlocks = new long[near.length];
        for (int pe = 0; pe < near.length; pe++) {
            sharedBlocks[pe] = exchange.entry(near[pe]).sharedBlock();
        }
        return new PredefinedGroups(
                factory.form(WORLD_ID, all, worldBlocks),
                factory.form(SHARED_ID, near, sharedBlocks),
                factory.asyncThreads());
    }

    private static StartupExchange.StartupEntry entry(Spml spml, int preallocateUpTo, long rules, String problem) {
        PeEnvironment me = spml.environment();
        BitSet mapped = new BitSet();
        for (int pe = 0; pe < me.size(); pe++) {
            mapped.set(pe, spml.mapping(pe).isPresent());
        }
        return new StartupExchange.StartupEntry(
                GroupFactory.reserve(me, me.size(), preallocateUpTo),
                GroupFactory.reserve(me, mapped.cardinality(), preallocateUpTo),
                me.heap().pool().allocate(Long.BYTES, Long.BYTES),
                mapped.nextSetBit(0),
                RankSets.format(mapped).hashCode(),
                me.waiter().crowded(),
                rules,
                problem);
    }

    /** The threads that serve these groups, and all that are split from them. */
    public AsyncThreads asyncThreads() {
        return asyncThreads;
    }

    public CollectiveGroup world() {
        return world;
    }

    /** The PEs that map each other's heaps. */
    public CollectiveGroup shared() {
        return shared;
    }
}
