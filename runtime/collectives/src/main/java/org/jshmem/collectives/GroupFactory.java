package org.jshmem.collectives;

import org.jshmem.collectives.diagnosis.CrossTeamWaits;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.jshmem.collectives.messaging.GroupMember;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.collectives.rules.CollectiveComponents;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Spml;

/** Makes one PE's groups. Thread-safe. */
final class GroupFactory {
    private final Spml spml;
    private final StartupExchange exchange;
    private final CollectiveComponents selection;
    private final CrossTeamWaits crossTeamWaits;
    private final AsyncThreads asyncThreads;
    private final int preallocateUpTo;

    GroupFactory(Spml spml, StartupExchange exchange, CollectiveComponents selection, int preallocateUpTo) {
        this.spml = spml;
        this.exchange = exchange;
        this.selection = selection;
        this.crossTeamWaits = new CrossTeamWaits(spml.environment(), exchange.crossTeamWaits());
        spml.environment().waiter().reportCollectives(crossTeamWaits);
        this.asyncThreads = new AsyncThreads(spml.environment().waiter(), crossTeamWaits);
        this.preallocateUpTo = preallocateUpTo;
    }

    /** The offset of a new block for a group of this size. */
    static long reserve(PeEnvironment me, int size, int preallocateUpTo) {
        return me.heap()
                .pool()
                .allocate(GroupBlockLayout.of(size, size <= preallocateUpTo).bytes(), GroupBlockLayout.ALIGNMENT);
    }

    long blockBytes(int size) {
        return GroupBlockLayout.of(size, size <= preallocateUpTo).bytes();
    }

    AsyncThreads asyncThreads() {
        return asyncThreads;
    }

    CrossTeamWaits crossTeamWaits() {
        return crossTeamWaits;
    }

    /** A group of some members of another, given the new blocks of all of those. */
    CollectiveGroup form(long id, GroupMember parent, int[] ranks, long[] blocksByParentRank) {
        int[] worldPes = new int[ranks.length];
        long[] blocks = new long[ranks.length];
        for (int pe = 0; pe < ranks.length; pe++) {
            worldPes[pe] = parent.worldPe(ranks[pe]);
            blocks[pe] = blocksByParentRank[ranks[pe]];
        }
        return form(id, worldPes, blocks);
    }

    /** {@code id} is the same on all members, and differs from that of any other group of theirs. */
    CollectiveGroup form(long id, int[] worldPes, long[] blocks) {
        HostLayout hostLayout = exchange.hostLayout(worldPes);
        GroupBlockLayout layout = GroupBlockLayout.of(worldPes.length, worldPes.length <= preallocateUpTo);
        GroupMember member = new GroupMember(spml, worldPes, blocks, hostLayout, layout);
        return new CollectiveGroup(
                this, member, CallSignature.mix(id + worldPes[0]), selection.decide(hostLayout, member.rank() == 0));
    }
}
