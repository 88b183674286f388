package org.jshmem.report;

import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.report.PhaseView.PairTraffic;

/** Finds traffic that costs more than it need. */
final class TrafficFindings {
    /** Fewer round trips than this take too little time to mention. */
    private static final long MIN_OPERATIONS = 100;

    /** Small puts are coalesced, so it takes many more of them to matter. */
    private static final long MIN_PUTS = 100_000;

    private static final long MIN_BYTES = 1 << 20;

    /** Sizes below 128 bytes. */
    private static final int SMALL_BUCKETS = 8;

    /** A hot PE is the target of this many times what a typical one is. */
    private static final int HOT = 3;

    private TrafficFindings() {}

    static List<Finding> in(PhaseView view) {
        return Stream.of(
                        small(
                                view,
                                OperationKind.GET,
                                MIN_OPERATIONS,
                                "use getIntoNbi",
                                "Each waits for a whole round trip. Start many with getIntoNbi and then quiet once, or"
                                        + " get larger blocks."),
                        fetchingAtomics(view),
                        small(
                                view,
                                OperationKind.PUT,
                                MIN_PUTS,
                                "put whole blocks",
                                "They share packets, but each has a header and a call of its own."),
                        hotTarget(view, PowerOfTwoHistogram::count, MIN_OPERATIONS, "operations")
                                .or(() -> hotTarget(view, PowerOfTwoHistogram::sum, MIN_BYTES, "bytes")),
                        betweenHosts(view),
                        tcpWithinHost(view))
                .flatMap(Optional::stream)
                .toList();
    }

    private static PowerOfTwoHistogram overTcp(PhaseView view, OperationKind operation) {
        return view.sizes(
                link -> link.operation() == operation && link.transport().equals("tcp"));
    }

    private static Optional<Finding> small(
            PhaseView view, OperationKind operation, long enough, String mend, String why) {
        PowerOfTwoHistogram sizes = overTcp(view, operation);
        long small = IntStream.range(0, SMALL_BUCKETS).mapToLong(sizes::count).sum();
        if (small < enough || 2 * small < sizes.count()) {
            return Optional.empty();
        }
        String size = "under " + PowerOfTwoHistogram.floorOf(SMALL_BUCKETS) + " bytes";
        long count = small;
        for (int bucket = 0; bucket < SMALL_BUCKETS; bucket++) {
            // A bucket's sum is this low only if all its sizes are its floor.
            long floor = PowerOfTwoHistogram.floorOf(bucket);
            if (sizes.count(bucket) >= 0.9 * small && sizes.sum(bucket) == sizes.count(bucket) * floor) {
                size = ValueFormats.bytes(floor);
                count = sizes.count(bucket);
            }
        }
        return Optional.of(new Finding(
                Phrases.percent(count, sizes.count()) + " of " + operation.label() + " over TCP are " + size + ": "
                        + mend,
                "There are " + Phrases.number(count) + " of them. " + why));
    }

    private static Optional<Finding> fetchingAtomics(PhaseView view) {
        long count = overTcp(view, OperationKind.FETCHING_ATOMIC).count();
        return count < MIN_OPERATIONS * Math.max(1, view.parts().size())
                ? Optional.empty()
                : Optional.of(new Finding(
                        Phrases.number(count) + " fetching atomics over TCP each wait for a round trip",
                        "Where the result is not needed, use the form without 'Fetch'. Where it can wait, use the Nbi"
                                + " form."));
    }

    private static Optional<Finding> hotTarget(
            PhaseView view, ToLongFunction<PowerOfTwoHistogram> measure, long enough, String unit) {
        long[] byTarget = new long[view.run().size()];
        for (PairTraffic link : view.links()) {
            if (isRemote(link)) {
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
        long all = view.sizes(TrafficFindings::isRemote).sum();
        long crossing =
                view.sizes(link -> isRemote(link) && view.crossesHosts(link)).sum();
        double neighbours = (double) hosts.size() / view.run().distinctHosts().size() - 1;
        double byChance = 1 - neighbours / Math.max(1, hosts.size() - 1);
        if (crossing < MIN_BYTES || crossing < all * Math.max(0.5, byChance + 0.05)) {
            return Optional.empty();
        }
        return Optional.of(new Finding(
                Phrases.percent(crossing, all) + " of one-sided bytes travel between hosts",
                "That is " + ValueFormats.bytes(crossing)
                        + ", more than if the PEs were placed at random. Keep those that"
                        + " talk on one host, with --map-by or a rankfile."));
    }

    private static Optional<Finding> tcpWithinHost(PhaseView view) {
        long count = view.sizes(link -> isRemote(link) && link.transport().equals("tcp") && !view.crossesHosts(link))
                .count();
        return count < MIN_OPERATIONS
                ? Optional.empty()
                : Optional.of(new Finding(
                        "PEs of one host talk over TCP",
                        Phrases.counted(count, "operation") + " did, where shared memory is much faster. Check the spml"
                                + " setting; spml_base_verbose=1 explains each choice."));
    }

    private static boolean isRemote(PairTraffic link) {
        return link.operation().isOneSided() && link.from() != link.to();
    }
}
