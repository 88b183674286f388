package org.jshmem.report;

import static org.jshmem.report.MadeUpRun.MILLIS;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;

/** What one PE did in a phase, which lasts a second unless it is told otherwise. Times are in milliseconds. */
final class MadeUpPhase {
    static final String COMPILED = "compiled: 13 vector operations in 1 stage";

    private final List<PeerTraffic> flows = new ArrayList<>();
    private final Map<WaitKind, PowerOfTwoHistogram> waits = new EnumMap<>(WaitKind.class);
    private final List<Function<TeamName, TeamTotal>> calls = new ArrayList<>();
    private final List<WorkTotal> work = new ArrayList<>();
    private TaskTotal tasks = TaskTotal.NONE;
    private long length = 1000;

    MadeUpPhase lasting(long millis) {
        length = millis;
        return this;
    }

    MadeUpPhase flow(int peer, OperationKind operation, long count, long bytes) {
        flows.add(MadeUpRun.flow(peer, operation, count, bytes));
        return this;
    }

    MadeUpPhase waiting(WaitKind kind, long millis) {
        waits.merge(kind, PowerOfTwoHistogram.of(1, millis * MILLIS), PowerOfTwoHistogram::plus);
        return this;
    }

    /** Calls on the world. The wait includes that for halos. */
    MadeUpPhase calls(String routine, long count, long waited, long forHalos, long worked) {
        TimeSplit split = new TimeSplit(waited * MILLIS, forHalos * MILLIS, worked * MILLIS);
        calls.add(world ->
                new TeamTotal(world, routine, CollectivePattern.NONE, count, (waited + worked) * MILLIS, 0, 0, split));
        return waiting(routine.equals("barrier") ? WaitKind.BARRIER : WaitKind.COLLECTIVE, waited);
    }

    MadeUpPhase halos(long millis) {
        return calls("PointLoop.forEach", 100, millis, millis, 0);
    }

    MadeUpPhase drains(long millis) {
        return calls("drain", 100, millis, 0, 0);
    }

    MadeUpPhase loop(String line, long points, long millis, String outcome) {
        work.add(new WorkTotal(WorkKind.LOOP, "the loop at " + line, points, millis * MILLIS, outcome));
        return this;
    }

    MadeUpPhase handler(long messages, long millis) {
        work.add(new WorkTotal(WorkKind.HANDLER, "the handler of mailbox 1 of Visit", messages, millis * MILLIS, ""));
        return this;
    }

    MadeUpPhase tasks(long count, long busy, long idle) {
        tasks = new TaskTotal(count, busy * MILLIS, idle * MILLIS);
        return calls("Tasks.reduce", 1, idle, 0, busy);
    }

    PhaseProfile build(String name, int pes) {
        TeamName world = new TeamName(TeamName.WORLD, pes == 1 ? "0" : "0-" + (pes - 1));
        List<TeamTotal> totals = calls.stream().map(call -> call.apply(world)).toList();
        return new PhaseProfile(name, length * MILLIS, flows, waits, totals, work, tasks);
    }
}
