package org.jshmem.collectives.messaging;

import org.jshmem.collectives.kernels.CurrentReduction;

/** The three ways in which an algorithm can look at a group. */
public final class GroupViews {
    private final HostLayout hostLayout;
    private final RankGroup all;
    private final HostGroup host;
    private final RankGroup leaders;
    private final int[] leaderRanks;
    private int rootHost;

    public GroupViews(GroupMember member, GroupMessenger messenger, CurrentReduction reduction, ScratchSpace scratch) {
        this.hostLayout = member.hostLayout();
        int[] ranks = new int[member.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[rank] = rank;
        }
        this.all = new RankGroup(messenger, reduction, scratch, member.heap(), ranks, member.rank());
        this.host = new HostGroup(member, messenger, reduction, scratch);
        this.leaderRanks = new int[hostLayout.hosts()];
        for (int index = 0; index < leaderRanks.length; index++) {
            leaderRanks[index] = hostLayout.leaderOf(index);
        }
        this.leaders = new RankGroup(
                messenger, reduction, scratch, member.heap(), leaderRanks, hostLayout.hostOf(member.rank()));
    }

    public HostLayout hostLayout() {
        return hostLayout;
    }

    public RankGroup all() {
        return all;
    }

    public HostGroup host() {
        return host;
    }

    /** The leader of this PE's host, as a rank on that host: the root if it is there, or else the first. */
    public int leader(int root) {
        return Math.max(0, host.rankOf(root));
    }

    /** The leaders, numbered as their hosts. Only they may use it, and only until the next call of this method. */
    public RankGroup leaders(int root) {
        leaderRanks[rootHost] = hostLayout.leaderOf(rootHost);
        rootHost = hostLayout.hostOf(root);
        leaderRanks[rootHost] = root;
        return leaders;
    }
}
