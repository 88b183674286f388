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
public record Phase(String name, long nanos, List<Flow> flows, Map<Wait, Histogram> waits, List<TeamTotal> teams) {
    /** The phase in which every program starts. */
    public static final String FIRST = "main";

    /** Adds phases up. */
    public static Phase sum(String name, Collection<Phase> phases) {
        long nanos = 0;
        Map<Flow, Flow> flows =
                new TreeMap<>(Comparator.comparingInt(Flow::peer).thenComparing(Flow::operation));
        Map<Wait, Histogram> waits = new EnumMap<>(Wait.class);
        Map<List<?>, TeamTotal> teams = new LinkedHashMap<>();
        for (Phase phase : phases) {
            nanos += phase.nanos;
            for (Flow flow : phase.flows) {
                flows.merge(
                        flow,
                        flow,
                        (a, b) -> new Flow(a.peer(), a.operation(), a.sizes().plus(b.sizes())));
            }
            phase.waits.forEach((wait, times) -> waits.merge(wait, times, Histogram::plus));
            for (TeamTotal total : phase.teams) {
                teams.merge(List.of(total.team(), total.routine()), total, TeamTotal::plus);
            }
        }
        return new Phase(name, nanos, List.copyOf(flows.values()), waits, List.copyOf(teams.values()));
    }

    public Histogram waitsIn(Wait wait) {
        return waits.getOrDefault(wait, Histogram.EMPTY);
    }
}
