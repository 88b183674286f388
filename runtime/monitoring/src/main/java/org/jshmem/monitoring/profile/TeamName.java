package org.jshmem.monitoring.profile;

/**
 * What tells teams apart in a profile. It is the same on all members, and for teams that have the same members.
 *
 * @param members world ranks in the team's order, as {@link RankList} writes them
 */
public record TeamName(String kind, String members) {
    public static final String WORLD = "world";
    public static final String SHARED = "shared";
    public static final String SPLIT = "team";

    /** Stands for all teams beyond the limit of a phase. */
    public static final TeamName OTHERS = new TeamName("other teams", "");

    /** For people: "world", "shared 0-3", "team 0,2,4". */
    public String label() {
        return kind.equals(WORLD) || members.isEmpty() ? kind : kind + " " + members;
    }
}
