package org.jshmem.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.report.PhaseView.PeShare;

/** Finds who keeps others waiting, and where the time goes. */
final class WaitFindings {
    /** Below these, a difference is noise. */
    private static final long MIN_NANOS = 5_000_000;

    private static final double MIN_LATE_SHARE = 0.05;
    private static final double MIN_WAITING_SHARE = 0.25;

    private WaitFindings() {}

    static List<Finding> in(PhaseView view) {
        List<Finding> findings = new ArrayList<>();
        stragglers(view, true).or(() -> stragglers(view, false)).ifPresent(findings::add);
        dominantWait(view).ifPresent(findings::add);
        return findings;
    }

    /** Nobody leaves a collective before all have come, so whoever waits least came last. That needs no common clock. */
    private static Optional<Finding> stragglers(PhaseView view, boolean barriers) {
        Map<TeamName, Map<Integer, Long>> byTeam = new TreeMap<>(Comparator.comparing(TeamName::label));
        for (PeShare part : view.parts()) {
            for (TeamTotal total : part.phase().teams()) {
                if (barriers ? isBarrier(total) : total.shape() != CollectivePattern.NONE) {
                    byTeam.computeIfAbsent(total.team(), _ -> new TreeMap<>())
                            .merge(part.rank(), total.nanos(), Long::sum);
                }
            }
        }
        byTeam.remove(TeamName.OTHERS);
        return byTeam.entrySet().stream()
                .sorted(Comparator.comparingLong(team -> -median(team.getValue())))
                .flatMap(team ->
                        late(view, team.getKey(), team.getValue(), barriers ? "barriers" : "collectives").stream())
                .findFirst();
    }

    private static boolean isBarrier(TeamTotal total) {
        return total.routine().equals("barrier") || total.routine().equals("sync");
    }

    private static Optional<Finding> late(PhaseView view, TeamName team, Map<Integer, Long> times, String routines) {
        long typical = median(times);
        long least = times.values().stream().min(Long::compare).orElse(0L);
        long gap = typical - least;
        if (least > typical / 2 || gap < Math.max(MIN_NANOS, MIN_LATE_SHARE * view.nanos())) {
            return Optional.empty();
        }
        List<Integer> last = times.entrySet().stream()
                .filter(member -> member.getValue() <= least + gap / 4)
                .map(Map.Entry::getKey)
                .toList();
        List<String> hosts =
                last.stream().map(view.run().hosts()::get).distinct().toList();
        boolean one = last.size() == 1;
        return Optional.of(new Finding(
                Phrases.pes(last.stream().mapToInt(pe -> pe)) + (one ? " reaches " : " reach ") + routines
                        + (team.kind().equals(TeamName.WORLD) ? "" : " of " + team.label()) + " last",
                (one ? "It waits " : "They wait as little as ") + Phrases.time(least) + " there, and a typical PE "
                        + Phrases.time(typical) + " (" + Phrases.percent(typical, view.nanos()) + " of the time). Give "
                        + (one ? "it" : "them") + " less work, or see what else runs on "
                        + (hosts.size() == 1 ? hosts.getFirst() : "their hosts") + "."));
    }

    private static long median(Map<Integer, Long> times) {
        return times.values().stream().sorted().toList().get(times.size() / 2);
    }

    private static Optional<Finding> dominantWait(PhaseView view) {
        WaitKind most = Stream.of(WaitKind.values())
                .max(Comparator.comparingLong(wait -> nanosIn(view, wait)))
                .orElseThrow();
        long nanos = nanosIn(view, most);
        if (nanos < MIN_WAITING_SHARE * view.peNanos()
                || nanos < MIN_NANOS * view.parts().size()
                || nanos == 0) {
            return Optional.empty();
        }
        long count = view.parts().stream()
                .mapToLong(part -> part.phase().waitsIn(most).count())
                .sum();
        return Optional.of(new Finding(
                "PEs spend " + Phrases.percent(nanos, view.peNanos()) + " of their time in "
                        + (most == WaitKind.COLLECTIVE ? "collectives" : most.label()),
                "That is " + Phrases.counted(count, "wait") + " of " + Phrases.time(nanos / count) + " on average. "
                        + advice(most)));
    }

    private static long nanosIn(PhaseView view, WaitKind wait) {
        return view.parts().stream()
                .mapToLong(part -> part.phase().waitsIn(wait).sum())
                .sum();
    }

    private static String advice(WaitKind wait) {
        return switch (wait) {
            case BARRIER -> "Even out the work, or wait only for neighbours, with putSignal and waitUntil.";
            case COLLECTIVE -> "Join small collectives into one, and allocate arrays and teams once, outside loops.";
            case QUIET -> "Issue more puts per quiet, or use fence where only the order matters.";
            case WAIT_UNTIL -> "Send earlier, and compute on what has arrived while the rest is on its way.";
            case MAILBOX -> "Let the receivers call poll() while they compute, or spread the messages more evenly.";
            case LOCK -> "Hold locks briefly, split them, or use atomics instead.";
        };
    }
}
