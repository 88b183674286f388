package org.jshmem.report;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.CollectivePattern;
import org.jshmem.monitoring.profile.TeamName;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.report.PhaseView.PeShare;

/** Finds who keeps others waiting. Nobody leaves a collective before all have come, so whoever waits least came last. */
final class LatePeFindings {
    private static final double MIN_SHARE = 0.05;

    private LatePeFindings() {}

    static List<Finding> in(PhaseView view) {
        return Stream.of(
                        lateIn(view, "barriers", LatePeFindings::isBarrier)
                                .or(() ->
                                        lateIn(view, "collectives", total -> total.shape() != CollectivePattern.NONE)),
                        lateIn(view, "finish()", WaitCause::isFinish))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> lateIn(PhaseView view, String routines, Predicate<TeamTotal> which) {
        Map<TeamName, Map<Integer, Long>> byTeam = new TreeMap<>(Comparator.comparing(TeamName::label));
        for (PeShare part : view.parts()) {
            for (TeamTotal total : part.phase().teams()) {
                if (which.test(total)) {
                    byTeam.computeIfAbsent(total.team(), _ -> new TreeMap<>())
                            .merge(part.rank(), total.nanos(), Long::sum);
                }
            }
        }
        byTeam.remove(TeamName.OTHERS);
        return byTeam.entrySet().stream()
                .sorted(Comparator.comparingLong(team -> -median(team.getValue())))
                .flatMap(team -> late(view, team.getKey(), team.getValue(), routines).stream())
                .findFirst();
    }

    private static boolean isBarrier(TeamTotal total) {
        return total.routine().equals("barrier") || total.routine().equals("sync");
    }

    private static Optional<Finding> late(PhaseView view, TeamName team, Map<Integer, Long> times, String routines) {
        long typical = median(times);
        long least = times.values().stream().min(Long::compare).orElse(0L);
        long gap = typical - least;
        if (least > typical / 2 || gap < Math.max(WaitFindings.MIN_NANOS, MIN_SHARE * view.nanos())) {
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
}
