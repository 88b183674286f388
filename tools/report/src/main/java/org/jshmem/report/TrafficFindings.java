package org.jshmem.report;

import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.report.PhaseView.PairTraffic;

/** Finds traffic that piles up at one PE, or takes a slower way than it need. */
final class TrafficFindings {
    /** Fewer than this take too little time to mention. */
    private static final long MIN_OPERATIONS = 100;

    private static final long MIN_BYTES = 1 << 20;

    /** A hot PE is the target of this many times what any other is. */
    private static final int HOT = 3;

    private TrafficFindings() {}

    static List<Finding> in(PhaseView view) {
        return Stream.of(
                        hotTarget(view, PowerOfTwoHistogram::count, MIN_OPERATIONS, "operations")
                                .or(() -> hotTarget(view, PowerOfTwoHistogram::sum, MIN_BYTES, "bytes")),
                        betweenHosts(view),
                        networkWithinHost(view))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> hotTarget(
            PhaseView view, ToLongFunction<PowerOfTwoHistogram> measure, long enough, String unit) {
        long[] byTarget = new long[view.run().size()];
        for (PairTraffic link : view.links()) {
            if (link.isRemote()) {
                byTarget[link.to()] += measure.applyAsLong(link.sizes());
            }
        }
        int hot = 0;
        for (int pe = 1; pe < byTarget.length; pe++) {
            hot = byTarget[pe] > byTarget[hot] ? pe : hot;
        }
        long[] sorted = LongStream.of(byTarget).sorted().toArray();
        long total = LongStream.of(byTarget).sum();
        // With many profiles missing, or only two PEs, an uneven share says little.
        if (view.parts().size() < Math.max(3, 0.9 * byTarget.length)
                || byTarget[hot] < enough
                || byTarget[hot] < HOT * sorted[sorted.length - 2]) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                "PE " + hot + " is the target of " + Phrases.percent(byTarget[hot], total) + " of one-sided " + unit,
                "No other PE has more than " + Phrases.percent(sorted[sorted.length - 2], total)
                        + ". Spread that data over the PEs, or use a broadcast or a reduction."));
    }

    /** Speaks only if PEs that were placed at random would do no worse. */
    private static Optional<Finding> betweenHosts(PhaseView view) {
        List<String> hosts = view.run().hosts();
        long all = view.sizes(PairTraffic::isRemote).sum();
        long crossing =
                view.sizes(link -> link.isRemote() && view.crossesHosts(link)).sum();
        double neighbours = (double) hosts.size() / view.run().distinctHosts().size() - 1;
        double byChance = 1 - neighbours / Math.max(1, hosts.size() - 1);
        if (crossing < MIN_BYTES || crossing < all * Math.max(0.5, byChance + 0.05)) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Phrases.percent(crossing, all) + " of one-sided bytes travel between hosts",
                "That is " + ValueFormats.bytes(crossing) + ", more than if the PEs were placed at random."
                        + " Keep those that talk on one host, with --map-by or a rankfile."));
    }

    private static Optional<Finding> networkWithinHost(PhaseView view) {
        long count = view.sizes(link -> link.isRemote() && link.usesNetwork() && !view.crossesHosts(link))
                .count();
        return count < MIN_OPERATIONS
                ? Optional.empty()
                : Optional.of(new Finding(
                        "PEs of one host talk over " + view.networkNames(),
                        Phrases.counted(count, "operation") + " did, where shared memory is much faster. Check the spml"
                                + " setting; spml_base_verbose=1 explains each choice."));
    }
}
