package org.jshmem.monitoring.profile;

import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one PE counted during one named part of its program.
 *
 * @param nanos how long it lasted, pauses left out
 * @param flows by peer, then by operation; none is empty
 * @param waits their durations in nanoseconds
 */
public record PhaseProfile(
        String name,
        long nanos,
        List<PeerTraffic> flows,
        Map<WaitKind, PowerOfTwoHistogram> waits,
        List<TeamTotal> teams,
        List<WorkTotal> work,
        TaskTotal tasks) {
    /** The phase in which every program starts. */
    public static final String FIRST = "main";

    /** Adds phases up. */
    public static PhaseProfile sum(String name, Collection<PhaseProfile> phases) {
        long nanos = 0;
        TaskTotal tasks = TaskTotal.NONE;
        Map<PeerTraffic, PeerTraffic> flows =
                new TreeMap<>(Comparator.comparingInt(PeerTraffic::peer).thenComparing(PeerTraffic::operation));
        Map<WaitKind, PowerOfTwoHistogram> waits = new EnumMap<>(WaitKind.class);
        Map<List<?>, TeamTotal> teams = new LinkedHashMap<>();
        Map<String, WorkTotal> work = new LinkedHashMap<>();
        for (PhaseProfile phase : phases) {
            nanos += phase.nanos;
            tasks = tasks.plus(phase.tasks);
            for (PeerTraffic flow : phase.flows) {
                flows.merge(
                        flow,
                        flow,
                        (a, b) -> new PeerTraffic(
                                a.peer(), a.operation(), a.sizes().plus(b.sizes())));
            }
            phase.waits.forEach((wait, times) -> waits.merge(wait, times, PowerOfTwoHistogram::plus));
            phase.work.forEach(total -> work.merge(total.name(), total, WorkTotal::plus));
            for (TeamTotal total : phase.teams) {
                teams.merge(List.of(total.team(), total.routine()), total, TeamTotal::plus);
            }
        }
        return new PhaseProfile(
                name,
                nanos,
                List.copyOf(flows.values()),
                waits,
                List.copyOf(teams.values()),
                List.copyOf(work.values()),
                tasks);
    }

    PhaseProfile with(TaskTotal total) {
        return new PhaseProfile(name, nanos, flows, waits, teams, work, total);
    }

    public PowerOfTwoHistogram waitsIn(WaitKind wait) {
        return waits.getOrDefault(wait, PowerOfTwoHistogram.EMPTY);
    }
}
