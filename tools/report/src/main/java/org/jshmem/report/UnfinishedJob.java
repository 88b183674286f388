package org.jshmem.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jshmem.monitoring.profile.EarlyEnd;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.monitoring.trace.TraceFile;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a job that did not finish.
 *
 * @param reason empty if no PE recorded one
 * @param positions of every PE, by rank
 */
public record UnfinishedJob(String reason, List<PePosition> positions) {
    private static final int MAX_PLACES = 8;

    /** Null if the job finished. */
    static @Nullable UnfinishedJob of(int size, List<Profile> profiles, List<TraceFile> traces) {
        boolean finished = profiles.isEmpty()
                ? traces.stream().allMatch(trace -> trace.closedAt() >= 0)
                : profiles.stream().allMatch(Profile::finished);
        if (finished) {
            return null;
        }
        Map<Integer, Profile> profileOf =
                profiles.stream().collect(Collectors.toMap(each -> each.origin().rank(), each -> each));
        Map<Integer, TraceFile> traceOf =
                traces.stream().collect(Collectors.toMap(each -> each.origin().rank(), each -> each));
        return new UnfinishedJob(
                profiles.stream()
                        .map(Profile::earlyEnd)
                        .filter(Objects::nonNull)
                        .map(EarlyEnd::reason)
                        .findFirst()
                        .orElse(""),
                IntStream.range(0, size)
                        .mapToObj(rank -> PePosition.of(rank, profileOf.get(rank), traceOf.get(rank)))
                        .toList());
    }

    /** The rarest places come first, since the PEs that are not with the rest are the ones to look at. */
    Finding finding() {
        List<List<PePosition>> groups = positions.stream()
                .collect(Collectors.groupingBy(PePosition::place, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(List::size))
                .toList();
        List<String> details = new ArrayList<>();
        if (!reason.isEmpty()) {
            details.add("The reason: " + Phrases.sentenceEnd(reason));
        }
        groups.stream().limit(MAX_PLACES).map(UnfinishedJob::sentence).forEach(details::add);
        if (groups.size() > MAX_PLACES) {
            details.add("The other PEs were in " + Phrases.counted(groups.size() - MAX_PLACES, "more place") + ".");
        }
        return new Finding("The job did not finish", details);
    }

    private static String sentence(List<PePosition> group) {
        String pes = Phrases.pes(group.stream().mapToInt(PePosition::rank));
        if (group.size() == 1) {
            return pes + " was " + group.getFirst().describe() + ".";
        }
        long longest = group.stream().mapToLong(PePosition::nanos).max().orElseThrow();
        return pes + " were " + group.getFirst().place()
                + (longest > 0 ? " (waited up to " + Phrases.time(longest) + ")." : ".");
    }
}
