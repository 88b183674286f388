package org.jshmem.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PeerTraffic;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;

/** One phase, or the whole run, across all PEs that left a profile. */
record PhaseView(RecordedRun run, List<PeShare> parts, List<PairTraffic> links) {
    /** One PE's counts. */
    record PeShare(int rank, PhaseProfile phase) {
        /** A quiet waits for the network, and not for another PE's work. */
        long waitForOthers() {
            return WaitCause.totalNanos(phase) - WaitCause.QUIET.in(phase);
        }

        long work() {
            return phase.nanos() - waitForOthers();
        }
    }

    /** The operations of one kind that one PE aimed at another. */
    record PairTraffic(int from, int to, String transport, OperationKind operation, PowerOfTwoHistogram sizes) {
        /** Whether these are the program's own puts, gets, atomics, halos or messages, for another PE. */
        boolean isRemote() {
            return operation != OperationKind.COLLECTIVE && operation != OperationKind.INTERNAL && from != to;
        }

        /** Whether they went through a network, as they do over every transport but those that map the peer's heap. */
        boolean usesNetwork() {
            return !transport.equals("shm") && !transport.equals("self");
        }
    }

    /**
     * One collective routine on one team.
     *
     * @param calls of the member that made the most
     * @param nanos in all calls, of all members together
     * @param waitNanos the part of that in which they waited
     */
    record CollectiveTotals(
            TeamName team,
            String routine,
            int members,
            long calls,
            long bytes,
            long nanos,
            long waitNanos,
            long mostNanos) {
        long meanNanos() {
            return nanos / members;
        }
    }

    static PhaseView whole(RecordedRun run) {
        return of(run, Profile::total);
    }

    static PhaseView ofPhase(RecordedRun run, String name) {
        return of(run, profile -> profile.phase(name));
    }

    private static PhaseView of(RecordedRun run, Function<Profile, PhaseProfile> choice) {
        List<PeShare> parts = new ArrayList<>();
        List<PairTraffic> links = new ArrayList<>();
        for (Profile profile : run.profiles()) {
            PeShare part = new PeShare(profile.origin().rank(), choice.apply(profile));
            parts.add(part);
            for (PeerTraffic flow : part.phase.flows()) {
                String transport = profile.transports().get(flow.peer());
                boolean received = flow.operation() == OperationKind.HANDLED_MESSAGE;
                links.add(new PairTraffic(
                        received ? flow.peer() : part.rank,
                        received ? part.rank : flow.peer(),
                        transport,
                        flow.operation(),
                        flow.sizes()));
            }
        }
        return new PhaseView(run, parts, links);
    }

    /** The transports that carried the traffic through a network, as a sentence names them: "TCP". */
    String networkNames() {
        return links.stream()
                .filter(PairTraffic::usesNetwork)
                .map(link -> link.transport().toUpperCase(Locale.ROOT))
                .distinct()
                .sorted()
                .collect(Collectors.joining(" and "));
    }

    List<Finding> findings() {
        // The waits of a job that hung say where it stopped, and not how to make it faster.
        List<Finding> findings = new ArrayList<>();
        UnfinishedJob job = run.unfinished();
        if (job != null) {
            findings.add(job.finding());
        } else {
            Optional<SlowPeFinding> slow = SlowPeFinding.in(this);
            slow.map(SlowPeFinding::finding).ifPresent(findings::add);
            Optional<Finding> idle = slow.isPresent() ? Optional.empty() : IdlePeFinding.in(this);
            idle.ifPresent(findings::add);
            if (idle.isEmpty() && slow.filter(SlowPeFinding::explainsWaits).isEmpty()) {
                findings.addAll(WaitFindings.in(this));
            }
        }
        findings.addAll(WorkFindings.in(this));
        findings.addAll(SmallOperationFindings.in(this));
        findings.addAll(TrafficFindings.in(this));
        return findings;
    }

    /** Of all PEs together. */
    long waited(WaitCause cause) {
        return parts.stream().mapToLong(part -> cause.in(part.phase)).sum();
    }

    /** The end of a sentence about a PE that is slow at the same work as the others. */
    String adviceOnHostOf(int rank) {
        String host = run.hosts().get(rank);
        return crowdedPes().anyMatch(pe -> pe == rank)
                ? "measure again with fewer PEs on " + host + ", which has too few CPUs for them."
                : "see what else runs on " + host + ".";
    }

    /** The PEs that took turns on their CPUs. */
    IntStream crowdedPes() {
        return run.profiles().stream()
                .filter(profile -> profile.conditions().sharesCpus())
                .mapToInt(profile -> profile.origin().rank());
    }

    /** Whether this is the whole run, which has no name, or the phase in which every program starts. */
    boolean includesStart() {
        String name = parts.getFirst().phase.name();
        return name.isEmpty() || name.equals(PhaseProfile.FIRST);
    }

    boolean separatesWork() {
        return run.profiles().stream().allMatch(profile -> profile.conditions().separatesWork());
    }

    /** Whether an earlier release recorded mailboxes here, so that waits include handlers, and messages are uncounted. */
    boolean hidesHandlers() {
        return !separatesWork() && (waited(WaitCause.DRAIN) > 0 || waited(WaitCause.MAILBOX) > 0);
    }

    /** How long it lasted on the PE where that was longest. */
    long nanos() {
        return parts.stream().mapToLong(part -> part.phase.nanos()).max().orElse(0);
    }

    /** The time of all PEs together. */
    long peNanos() {
        return parts.stream().mapToLong(part -> part.phase.nanos()).sum();
    }

    PowerOfTwoHistogram sizes(Predicate<PairTraffic> which) {
        return links.stream()
                .filter(which)
                .map(PairTraffic::sizes)
                .reduce(PowerOfTwoHistogram.EMPTY, PowerOfTwoHistogram::plus);
    }

    boolean crossesHosts(PairTraffic link) {
        return !run.hosts().get(link.from).equals(run.hosts().get(link.to));
    }

    /** The most time-consuming first, and without {@code finish}. */
    List<CollectiveTotals> collectives() {
        Map<List<?>, List<TeamTotal>> byRoutine = new LinkedHashMap<>();
        for (PeShare part : parts) {
            for (TeamTotal total : part.phase.teams()) {
                if (WaitCause.of(total.routine()) != WaitCause.FINISH) {
                    byRoutine
                            .computeIfAbsent(List.of(total.team(), total.routine()), _ -> new ArrayList<>())
                            .add(total);
                }
            }
        }
        return byRoutine.values().stream()
                .map(PhaseView::collective)
                .sorted(Comparator.comparingLong(CollectiveTotals::meanNanos).reversed())
                .toList();
    }

    private static CollectiveTotals collective(List<TeamTotal> members) {
        return new CollectiveTotals(
                members.getFirst().team(),
                members.getFirst().routine(),
                members.size(),
                members.stream().mapToLong(TeamTotal::calls).max().orElse(0),
                members.stream().mapToLong(TeamTotal::bytes).sum(),
                members.stream().mapToLong(TeamTotal::nanos).sum(),
                members.stream().mapToLong(total -> total.split().waitNanos()).sum(),
                members.stream().mapToLong(TeamTotal::nanos).max().orElse(0));
    }
}
