package org.jshmem.monitoring;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.collectives.Call;
import org.jshmem.monitoring.profile.Flow;
import org.jshmem.monitoring.profile.Histogram;
import org.jshmem.monitoring.profile.Operation;
import org.jshmem.monitoring.profile.Phase;
import org.jshmem.monitoring.profile.Shape;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.Wait;

/** The live counters of one phase. Thread-safe. */
final class Tally {
    static final int MAX_TEAMS = 1000;

    private static final int OPERATIONS = Operation.values().length;
    private static final int CALLS = Call.values().length;

    private final int pes;
    private final Ledger traffic;
    private final Ledger waits = new Ledger(Wait.values().length);

    /** Each call has a slot for its times, and after all those, one for its volumes. */
    private final Map<TeamName, Ledger> teams = new ConcurrentHashMap<>();

    Tally(int pes) {
        this.pes = pes;
        this.traffic = new Ledger(pes * OPERATIONS);
    }

    /** Counts an operation, given its ordinal: an enum constant's is a load that the JIT does not fold. */
    void count(int operation, int peer, long bytes) {
        traffic.add(peer * OPERATIONS + operation, bytes);
    }

    /** The same for a scalar. */
    void countWord(int operation, int peer, int width) {
        traffic.addWidth(peer * OPERATIONS + operation, width);
    }

    void waited(Wait wait, long nanos) {
        waits.add(wait.ordinal(), nanos);
    }

    /** Counts a collective as Open MPI does: one message per other member, and only at the root if it has one. */
    void collective(Roster team, Call call, long bytes, int root, long nanos) {
        waited(Routines.waitIn(call), nanos);
        Ledger totals = totalsOf(team.name);
        totals.add(call.ordinal(), nanos);
        if (Routines.shape(call) == Shape.NONE || (root >= 0 && root != team.rank)) {
            return;
        }
        long volume = 0;
        for (int member = Routines.isScan(call) ? team.rank : 0; member < team.worldPes.length; member++) {
            if (member != team.rank) {
                count(Operation.COLLECTIVE.ordinal(), team.worldPes[member], bytes);
                volume += bytes;
            }
        }
        totals.add(CALLS + call.ordinal(), volume);
    }

    Phase read(String name, long nanos) {
        List<Flow> flows = new ArrayList<>();
        for (int peer = 0; peer < pes; peer++) {
            for (Operation operation : Operation.values()) {
                Histogram sizes = traffic.read(peer * OPERATIONS + operation.ordinal());
                if (!sizes.isEmpty()) {
                    flows.add(new Flow(peer, operation, sizes));
                }
            }
        }
        Map<Wait, Histogram> times = new EnumMap<>(Wait.class);
        for (Wait wait : Wait.values()) {
            times.put(wait, waits.read(wait.ordinal()));
        }
        times.values().removeIf(Histogram::isEmpty);
        // Summing joins the calls that share a name.
        return Phase.sum(name, List.of(new Phase(name, nanos, flows, times, teamTotals())));
    }

    private Ledger totalsOf(TeamName team) {
        Ledger totals = teams.get(team);
        return totals != null
                ? totals
                : teams.computeIfAbsent(teams.size() < MAX_TEAMS ? team : TeamName.OTHERS, _ -> new Ledger(2 * CALLS));
    }

    private List<TeamTotal> teamTotals() {
        List<TeamTotal> totals = new ArrayList<>();
        teams.forEach((team, ledger) -> {
            for (Call call : Call.values()) {
                Histogram times = ledger.read(call.ordinal());
                if (!times.isEmpty()) {
                    Histogram volumes = ledger.read(CALLS + call.ordinal());
                    totals.add(new TeamTotal(
                            team,
                            Routines.name(call),
                            Routines.shape(call),
                            times.count(),
                            times.sum(),
                            volumes.count(),
                            volumes.sum()));
                }
            }
        });
        totals.sort(
                Comparator.comparing((TeamTotal total) -> !total.team().kind().equals(TeamName.WORLD))
                        .thenComparing(total -> total.team().label()));
        return totals;
    }
}
