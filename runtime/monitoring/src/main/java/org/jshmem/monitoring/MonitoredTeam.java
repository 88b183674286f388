package org.jshmem.monitoring;

import org.jshmem.monitoring.profile.RankList;
import org.jshmem.monitoring.profile.TeamName;

/** A team's members, as monitoring needs them at each collective. */
public final class MonitoredTeam {
    final TeamName name;
    final String label;
    final int[] worldPes;
    final int rank;

    /**
     * Keeps the array.
     *
     * @param kind one of {@link TeamName}'s constants
     * @param rank this PE's place in the team
     */
    public MonitoredTeam(String kind, int[] worldPes, int rank) {
        this.name = new TeamName(kind, RankList.format(worldPes));
        this.label = name.label();
        this.worldPes = worldPes;
        this.rank = rank;
    }

    public TeamName name() {
        return name;
    }

    /** The world rank of a root, or -1 for none. */
    int worldRoot(int root) {
        return root < 0 ? -1 : worldPes[root];
    }
}
