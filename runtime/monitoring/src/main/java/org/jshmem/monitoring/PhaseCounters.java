package org.jshmem.monitoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.TaskTotal;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.TimeSplit;
import org.jshmem.monitoring.profile.WaitKind;

/** The live counters of one phase. Thread-safe. */
final class PhaseCounters {
    static final int MAX_TEAMS = 1000;

    private static final int OPERATIONS = OperationKind.values().length;
    private static final int CALLS = CollectiveCall.values().length;

    // A team's slots: each call's times, each call's volumes, and the sizes sent to all other members or to later ones.
    private static final int TO_OTHERS = 2 * CALLS;
    private static final int TO_LATER = TO_OTHERS + 1;

    final WorkCounters work = new WorkCounters();

    private final int pes;
    private final ConcurrentHistograms traffic;
    private final ConcurrentHistograms waits = new ConcurrentHistograms(WaitKind.values().length);

    private final Map<TeamName, TeamCounters> teams = new ConcurrentHashMap<>();
    private volatile TaskTotal tasks = TaskTotal.NONE;

    /** A collective's messages are counted once, here, and dealt out to the members only when they are read. */
    private record TeamCounters(
            MonitoredTeam team, ConcurrentHistograms histograms, Map<String, CallSums> splitCalls) {}

    /** The calls of one routine that were not waiting from start to end. */
    private static final class CallSums {
        final AtomicLong calls = new AtomicLong();
        final AtomicLong nanos = new AtomicLong();
        final AtomicLong waitNanos = new AtomicLong();
        final AtomicLong haloNanos = new AtomicLong();
        final AtomicLong ownNanos = new AtomicLong();

        TeamTotal read(TeamName team, String routine) {
            TimeSplit split = new TimeSplit(waitNanos.get(), haloNanos.get(), ownNanos.get());
            return new TeamTotal(team, routine, CollectivePattern.NONE, calls.get(), nanos.get(), 0, 0, split);
        }
    }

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

    void handled(int sender, int messages, long bytes) {
        if (messages > 0) {
            traffic.addSeveral(sender * OPERATIONS + OperationKind.HANDLED_MESSAGE.ordinal(), messages, bytes);
        }
    }

    void waited(WaitKind wait, long nanos) {
        waits.add(wait.ordinal(), nanos);
    }

    /** Counts a collective as Open MPI does: one message per other member, and only at the root if it has one. */
    void collective(
            MonitoredTeam team, CollectiveCall call, long bytes, int root, long nanos, long waitNanos, long ownNanos) {
        if (!call.isAsync()) {
            waited(CallNames.waitIn(call), waitNanos);
        }
        TeamCounters counters = countersOf(team);
        if (call.isAsync() || waitNanos == nanos) {
            counters.histograms.add(call.ordinal(), nanos);
        } else {
            call(team, CallNames.name(call), nanos, waitNanos, 0, ownNanos);
        }
        if (sends(team, call, root)) {
            int first = CallNames.isScan(call) ? team.rank : 0;
            counters.histograms.add(CALLS + call.ordinal(), bytes * (team.worldPes.length - first - 1));
            countMessages(counters, team, call, bytes);
        }
    }

    synchronized void ranTasks(TaskTotal more) {
        tasks = tasks.plus(more);
    }

    /** Counts a call by its name. The last three arguments are {@link TimeSplit}'s. */
    void call(MonitoredTeam team, String name, long nanos, long waitNanos, long haloNanos, long ownNanos) {
        CallSums sums = countersOf(team).splitCalls.computeIfAbsent(name, _ -> new CallSums());
        sums.calls.incrementAndGet();
        sums.nanos.addAndGet(nanos);
        sums.waitNanos.addAndGet(waitNanos);
        sums.haloNanos.addAndGet(haloNanos);
        sums.ownNanos.addAndGet(ownNanos);
    }

    /** Counts the wait and the messages of a collective that is a step of a named call. */
    void step(MonitoredTeam team, CollectiveCall call, long bytes, int root, long nanos) {
        waited(WaitKind.COLLECTIVE, nanos);
        if (sends(team, call, root)) {
            countMessages(countersOf(team), team, call, bytes);
        }
    }

    private static boolean sends(MonitoredTeam team, CollectiveCall call, int root) {
        return CallNames.shape(call) != CollectivePattern.NONE && (root < 0 || root == team.rank);
    }

    private void countMessages(TeamCounters counters, MonitoredTeam team, CollectiveCall call, long bytes) {
        boolean scan = CallNames.isScan(call);
        int first = scan ? team.rank : 0;
        if (counters.team.name.equals(team.name)) {
            counters.histograms.add(scan ? TO_LATER : TO_OTHERS, bytes);
            return;
        }
        // The teams beyond the limit share their counters, but not their members.
        for (int member = first; member < team.worldPes.length; member++) {
            if (member != team.rank) {
                count(OperationKind.COLLECTIVE.ordinal(), team.worldPes[member], bytes);
            }
        }
    }

    PhaseProfile read(String name, long nanos) {
        List<PeerTraffic> flows = new ArrayList<>();
        PowerOfTwoHistogram[] collectives = collectiveSizesByPeer();
        for (int peer = 0; peer < pes; peer++) {
            for (OperationKind operation : OperationKind.values()) {
                PowerOfTwoHistogram sizes = traffic.read(peer * OPERATIONS + operation.ordinal());
                if (operation == OperationKind.COLLECTIVE) {
                    sizes = sizes.plus(collectives[peer]);
                }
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
        return PhaseProfile.sum(
                name, List.of(new PhaseProfile(name, nanos, flows, times, teamTotals(), work.read(), tasks)));
    }

    private TeamCounters countersOf(MonitoredTeam team) {
        TeamCounters counters = teams.get(team.name);
        return counters != null
                ? counters
                : teams.computeIfAbsent(
                        teams.size() < MAX_TEAMS ? team.name : TeamName.OTHERS,
                        _ -> new TeamCounters(team, new ConcurrentHistograms(TO_LATER + 1), new ConcurrentHashMap<>()));
    }

    private PowerOfTwoHistogram[] collectiveSizesByPeer() {
        PowerOfTwoHistogram[] sizes = new PowerOfTwoHistogram[pes];
        Arrays.fill(sizes, PowerOfTwoHistogram.EMPTY);
        for (TeamCounters counters : teams.values()) {
            MonitoredTeam team = counters.team;
            PowerOfTwoHistogram toEarlier = counters.histograms.read(TO_OTHERS);
            PowerOfTwoHistogram toLater = toEarlier.plus(counters.histograms.read(TO_LATER));
            for (int member = 0; member < team.worldPes.length; member++) {
                if (member != team.rank) {
                    int peer = team.worldPes[member];
                    sizes[peer] = sizes[peer].plus(member < team.rank ? toEarlier : toLater);
                }
            }
        }
        return sizes;
    }

    private List<TeamTotal> teamTotals() {
        List<TeamTotal> totals = new ArrayList<>();
        teams.forEach((team, counters) -> {
            ConcurrentHistograms histograms = counters.histograms;
            for (CollectiveCall call : CollectiveCall.values()) {
                PowerOfTwoHistogram times = histograms.read(call.ordinal());
                PowerOfTwoHistogram volumes = histograms.read(CALLS + call.ordinal());
                if (!times.isEmpty() || !volumes.isEmpty()) {
                    totals.add(new TeamTotal(
                            team,
                            CallNames.name(call),
                            CallNames.shape(call),
                            times.count(),
                            times.sum(),
                            volumes.count(),
                            volumes.sum(),
                            TimeSplit.allWaiting(call.isAsync() ? 0 : times.sum())));
                }
            }
            new TreeMap<>(counters.splitCalls).forEach((name, sums) -> totals.add(sums.read(team, name)));
        });
        totals.sort(
                Comparator.comparing((TeamTotal total) -> !total.team().kind().equals(TeamName.WORLD))
                        .thenComparing(total -> total.team().label()));
        return totals;
    }
}
