package org.jshmem.monitoring.profile;

/**
 * One PE's calls of one collective routine on one team.
 *
 * @param messages the calls that Open MPI counts here: as the root, if the routine has one
 * @param bytes the logical volume of those calls, to or from all other members together
 */
public record TeamTotal(
        TeamName team,
        String routine,
        CollectivePattern shape,
        long calls,
        long nanos,
        long messages,
        long bytes,
        TimeSplit split) {
    TeamTotal plus(TeamTotal other) {
        return new TeamTotal(
                team,
                routine,
                shape,
                calls + other.calls,
                nanos + other.nanos,
                messages + other.messages,
                bytes + other.bytes,
                split.plus(other.split));
    }
}
