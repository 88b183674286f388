package org.jshmem.collectives.wire;

import org.jshmem.collectives.kernels.Reduction;

/** The three ways in which an algorithm can look at a group. */
public final class Crew {
    private final Shape shape;
    private final Circle all;
    private final Host host;
    private final Circle leaders;
    private final int[] leaderRanks;
    private int rootHost;

    public Crew(Seat seat, Wire wire, Reduction reduction, Scratch scratch) {
        this.shape = seat.shape();
        int[] ranks = new int[seat.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            ranks[rank] = rank;
        }
        this.all = new Circle(wire, reduction, scratch, seat.heap(), ranks, seat.rank());
        this.host = new Host(seat, wire, reduction, scratch);
        this.leaderRanks = new int[shape.hosts()];
        for (int index = 0; index < leaderRanks.length; index++) {
            leaderRanks[index] = shape.leaderOf(index);
        }
        this.leaders = new Circle(wire, reduction, scratch, seat.heap(), leaderRanks, shape.hostOf(seat.rank()));
    }

    public Shape shape() {
        return shape;
    }

    public Circle all() {
        return all;
    }

    public Host host() {
        return host;
    }

    /** The leader of this PE's host, as a rank on that host: the root if it is there, or else the first. */
    public int leader(int root) {
        return Math.max(0, host.rankOf(root));
    }

    /** The leaders, numbered as their hosts. Only they may use it, and only until the next call of this method. */
    public Circle leaders(int root) {
        leaderRanks[rootHost] = shape.leaderOf(rootHost);
        rootHost = shape.hostOf(root);
        leaderRanks[rootHost] = root;
        return leaders;
    }
}
