package org.jshmem.monitoring;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.WaitKind;

/** The live counters of one phase. Thread-safe. */
final class PhaseCounters {
    static final int MAX_TEAMS = 1000;

    private static final int OPERATIONS = OperationKind.values().length;
    private static final int CALLS = CollectiveCall.values().length;

    private final int pes;
    private final ConcurrentHistograms traffic;
    private final ConcurrentHistograms waits = new ConcurrentHistograms(WaitKind.values().length);

    /** Each call has a slot for its times, and after all those, one for its volumes. */
    private final Map<TeamName, ConcurrentHistograms> teams = new ConcurrentHashMap<>();

    PhaseCounters(int pes) {
        this.pes = pes;
        this.traffic = new ConcurrentHistograms(pes * OPERATIONS);
    }

    /** Counts an operation, given its ordinal: an enum constant's is a load that the JIT does not fold. */
    void count(int operation, int peer, long bytes) {
        traffic.add(peer * OPERATIONS + operation, bytes);
    }

    /** The same for a scalar. */
    void countWord(int operation, int peer, int width) {
        traffic.addWidth(peer * OPERATIONS + operation, width);
    }

    void waited(WaitKind wait, long nanos) {
        waits.add(wait.ordinal(), nanos);
    }

    /** Counts a collective as Open MPI does: one message per other member, and only at the root if it has one. */
    void collective(MonitoredTeam team, CollectiveCall call, long bytes, int root, long nanos) {
        if (!call.isAsync()) {
            waited(CallNames.waitIn(call), nanos);
        }
        ConcurrentHistograms totals = totalsOf(team.name);
        totals.add(call.ordinal(), nanos);
        if (CallNames.shape(call) == CollectivePattern.NONE || (root >= 0 && root != team.rank)) {
            return;
        }
        long volume = 0;
        for (int member = CallNames.isScan(call) ? team.rank : 0; member < team.worldPes.length; member++) {
            if (member != team.rank) {
                count(OperationKind.COLLECTIVE.ordinal(), team.worldPes[member], bytes);
                volume += bytes;
            }
        }
        totals.add(CALLS + call.ordinal(), volume);
    }

    PhaseProfile read(String name, long nanos) {
        List<PeerTraffic> flows = new ArrayList<>();
        for (int peer = 0; peer < pes; peer++) {
            for (OperationKind operation : OperationKind.values()) {
                PowerOfTwoHistogram sizes = traffic.read(peer * OPERATIONS + operation.ordinal());
                if (!sizes.isEmpty()) {
                    flows.add(new PeerTraffic(peer, operation, sizes));
                }
            }
        }
        Map<WaitKind, PowerOfTwoHistogram> times = new EnumMap<>(WaitKind.class);
        for (WaitKind wait : WaitKind.values()) {
            times.put(wait, waits.read(wait.ordinal()));
        }
        times.values().removeIf(PowerOfTwoHistogram::isEmpty);
        // Summing joins the calls that share a name.
        return PhaseProfile.sum(name, List.of(new PhaseProfile(name, nanos, flows, times, teamTotals())));
    }

    private ConcurrentHistograms totalsOf(TeamName team) {
        ConcurrentHistograms totals = teams.get(team);
        return totals != null
                ? totals
                : teams.computeIfAbsent(
                        teams.size() < MAX_TEAMS ? team : TeamName.OTHERS, _ -> new ConcurrentHistograms(2 * CALLS));
    }

    private List<TeamTotal> teamTotals() {
        List<TeamTotal> totals = new ArrayList<>();
        teams.forEach((team, histograms) -> {
            for (CollectiveCall call : CollectiveCall.values()) {
                PowerOfTwoHistogram times = histograms.read(call.ordinal());
                if (!times.isEmpty()) {
                    PowerOfTwoHistogram volumes = histograms.read(CALLS + call.ordinal());
                    totals.add(new TeamTotal(
                            team,
                            CallNames.name(call),
                            CallNames.shape(call),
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
