package org.jshmem.monitoring.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.Flow;
import org.jshmem.monitoring.profile.Histogram;
import org.jshmem.monitoring.profile.Operation;
import org.jshmem.monitoring.profile.Phase;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;

/** One phase, or the whole run, across all PEs that left a profile. */
record View(Run run, List<Part> parts, List<Link> links) {
    /** One PE's counts. */
    record Part(int rank, Phase phase) {}

    /** The operations of one kind that one PE aimed at another. */
    record Link(int from, int to, String transport, Operation operation, Histogram sizes) {}

    /**
     * One collective routine on one team.
     *
     * @param calls of the member that made the most
     * @param meanNanos in all calls, per member
     */
    record Collective(TeamName team, String routine, long calls, long bytes, long meanNanos, long mostNanos) {}

    static View whole(Run run) {
        return of(run, Profile::total);
    }

    static View ofPhase(Run run, String name) {
        return of(run, profile -> profile.phase(name));
    }

    private static View of(Run run, Function<Profile, Phase> choice) {
        List<Part> parts = new ArrayList<>();
        List<Link> links = new ArrayList<>();
        for (Profile profile : run.profiles()) {
            Part part = new Part(profile.origin().rank(), choice.apply(profile));
            parts.add(part);
            for (Flow flow : part.phase.flows()) {
                String transport = profile.transports().get(flow.peer());
                links.add(new Link(part.rank, flow.peer(), transport, flow.operation(), flow.sizes()));
            }
        }
        return new View(run, parts, links);
    }

    List<Finding> findings() {
        return Stream.concat(WaitFindings.in(this).stream(), TrafficFindings.in(this).stream())
                .toList();
    }

    /** How long it lasted on the PE where that was longest. */
    long nanos() {
        return parts.stream().mapToLong(part -> part.phase.nanos()).max().orElse(0);
    }

    /** The time of all PEs together. */
    long peNanos() {
        return parts.stream().mapToLong(part -> part.phase.nanos()).sum();
    }

    Histogram sizes(Predicate<Link> which) {
        return links.stream().filter(which).map(Link::sizes).reduce(Histogram.EMPTY, Histogram::plus);
    }

    boolean crossesHosts(Link link) {
        return !run.hosts().get(link.from).equals(run.hosts().get(link.to));
    }

    /** The most time-consuming first. */
    List<Collective> collectives() {
        Map<List<?>, List<TeamTotal>> byRoutine = new LinkedHashMap<>();
        for (Part part : parts) {
            for (TeamTotal total : part.phase.teams()) {
                byRoutine
                        .computeIfAbsent(List.of(total.team(), total.routine()), _ -> new ArrayList<>())
                        .add(total);
            }
        }
        return byRoutine.values().stream()
                .map(View::collective)
                .sorted(Comparator.comparingLong(Collective::meanNanos).reversed())
                .toList();
    }

    private static Collective collective(List<TeamTotal> members) {
        return new Collective(
                members.getFirst().team(),
                members.getFirst().routine(),
                members.stream().mapToLong(TeamTotal::calls).max().orElse(0),
                members.stream().mapToLong(TeamTotal::bytes).sum(),
                members.stream().mapToLong(TeamTotal::nanos).sum() / members.size(),
                members.stream().mapToLong(TeamTotal::nanos).max().orElse(0));
    }
}
