package org.jshmem.monitoring.report;

import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.mca.Values;
import org.jshmem.monitoring.profile.Histogram;
import org.jshmem.monitoring.profile.Operation;
import org.jshmem.monitoring.report.View.Link;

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

    static List<Finding> in(View view) {
        return Stream.of(
                        small(
                                view,
                                Operation.GET,
                                MIN_OPERATIONS,
                                "use getIntoNbi",
                                "Each waits for a whole round trip. Start many with getIntoNbi and then quiet once, or"
                                        + " get larger blocks."),
                        fetchingAtomics(view),
                        small(
                                view,
                                Operation.PUT,
                                MIN_PUTS,
                                "put whole blocks",
                                "They share packets, but each has a header and a call of its own."),
                        hotTarget(view, Histogram::count, MIN_OPERATIONS, "operations")
                                .or(() -> hotTarget(view, Histogram::sum, MIN_BYTES, "bytes")),
                        betweenHosts(view),
                        tcpWithinHost(view))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Histogram overTcp(View view, Operation operation) {
        return view.sizes(
                link -> link.operation() == operation && link.transport().equals("tcp"));
    }

    private static Optional<Finding> small(View view, Operation operation, long enough, String mend, String why) {
        Histogram sizes = overTcp(view, operation);
        long small = IntStream.range(0, SMALL_BUCKETS).mapToLong(sizes::count).sum();
        if (small < enough || 2 * small < sizes.count()) {
            return Optional.empty();
        }
        String size = "under " + Histogram.floorOf(SMALL_BUCKETS) + " bytes";
        long count = small;
        for (int bucket = 0; bucket < SMALL_BUCKETS; bucket++) {
            // A bucket's sum is this low only if all its sizes are its floor.
            long floor = Histogram.floorOf(bucket);
            if (sizes.count(bucket) >= 0.9 * small && sizes.sum(bucket) == sizes.count(bucket) * floor) {
                size = Values.bytes(floor);
                count = sizes.count(bucket);
            }
        }
        return Optional.of(new Finding(
                Words.percent(count, sizes.count()) + " of " + operation.label() + " over TCP are " + size + ": "
                        + mend,
                "There are " + Words.number(count) + " of them. " + why));
    }

    private static Optional<Finding> fetchingAtomics(View view) {
        long count = overTcp(view, Operation.FETCHING_ATOMIC).count();
        return count < MIN_OPERATIONS * Math.max(1, view.parts().size())
                ? Optional.empty()
                : Optional.of(new Finding(
                        Words.number(count) + " fetching atomics over TCP each wait for a round trip",
                        "Where the result is not needed, use the form without 'Fetch'. Where it can wait, use the Nbi"
                                + " form."));
    }

    private static Optional<Finding> hotTarget(View view, ToLongFunction<Histogram> measure, long enough, String unit) {
        long[] byTarget = new long[view.run().size()];
        for (Link link : view.links()) {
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
                "PE " + hot + " is the target of " + Words.percent(byTarget[hot], total) + " of one-sided " + unit,
                "No other PE has more than " + Words.percent(sorted[sorted.length - 2], total)
                        + ". Spread that data over the PEs, or use a broadcast or a reduction."));
    }

    /** Speaks only if PEs that were placed at random would do no worse. */
    private static Optional<Finding> betweenHosts(View view) {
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
                Words.percent(crossing, all) + " of one-sided bytes travel between hosts",
                "That is " + Values.bytes(crossing) + ", more than if the PEs were placed at random. Keep those that"
                        + " talk on one host, with --map-by or a rankfile."));
    }

    private static Optional<Finding> tcpWithinHost(View view) {
        long count = view.sizes(link -> isRemote(link) && link.transport().equals("tcp") && !view.crossesHosts(link))
                .count();
        return count < MIN_OPERATIONS
                ? Optional.empty()
                : Optional.of(new Finding(
                        "PEs of one host talk over TCP",
                        Words.counted(count, "operation") + " did, where shared memory is much faster. Check the spml"
                                + " setting; spml_base_verbose=1 explains each choice."));
    }

    private static boolean isRemote(Link link) {
        return link.operation().isOneSided() && link.from() != link.to();
    }
}
