package org.jshmem.report;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;

/** Finds many small operations that could travel together. */
final class SmallOperationFindings {
    /** Fewer round trips than this take too little time to mention. */
    private static final long MIN_ROUND_TRIPS = 100;

    /** It takes many more to matter of operations that share packets, or go through shared memory. */
    private static final long MIN_CHEAP_OPERATIONS = 100_000;

    /** Sizes below 128 bytes. */
    private static final int SMALL_BUCKETS = 8;

    /**
     * What to say of one kind of operation.
     *
     * @param enoughOverNetwork how many small ones it takes
     * @param cost what each costs over a network, after "each"
     */
    private record SmallKind(
            OperationKind operation, long enoughOverNetwork, String remedy, String cost, String advice) {}

    private static final List<SmallKind> KINDS = List.of(
            new SmallKind(
                    OperationKind.GET,
                    MIN_ROUND_TRIPS,
                    "use getAll or a mailbox",
                    "waits for a whole round trip",
                    "Fetch many at once with a distributed array's getAll or with getIndexed, start many with getIntoNbi"
                            + " and quiet once, or send the work to the data through a mailbox."),
            new SmallKind(
                    OperationKind.PUT,
                    MIN_CHEAP_OPERATIONS,
                    "use a mailbox, or put whole blocks",
                    "has a header and a call of its own",
                    "A mailbox packs small messages into large ones."),
            new SmallKind(
                    OperationKind.ATOMIC,
                    MIN_CHEAP_OPERATIONS,
                    "use addAll or a mailbox",
                    "has a header and a call of its own",
                    "Add many at once with a distributed array's addAll or with atomicAddIndexed, or let the owner"
                            + " apply the updates, in a mailbox's handler."));

    private SmallOperationFindings() {}

    static List<Finding> in(PhaseView view) {
        return Stream.concat(KINDS.stream().map(kind -> small(view, kind)), Stream.of(fetchingAtomics(view)))
                .flatMap(Optional::stream)
                .toList();
    }

    private static PowerOfTwoHistogram sizes(boolean network, PhaseView view, OperationKind operation) {
        return view.sizes(link -> link.operation() == operation && link.isRemote() && link.usesNetwork() == network);
    }

    /** A run on one host is often a trial of one on several, so it is told what those would cost. */
    private static Optional<Finding> small(PhaseView view, SmallKind kind) {
        Optional<Finding> overNetwork = finding(
                kind,
                sizes(true, view, kind.operation),
                kind.enoughOverNetwork,
                "over " + view.networkNames(),
                "Each " + kind.cost + ".");
        if (overNetwork.isPresent() || view.run().distinctHosts().size() > 1) {
            return overNetwork;
        }
        return finding(
                kind,
                sizes(false, view, kind.operation),
                MIN_CHEAP_OPERATIONS,
                "to other PEs",
                "They are cheap on one host, but between hosts each " + kind.cost + ".");
    }

    private static Optional<Finding> finding(
            SmallKind kind, PowerOfTwoHistogram sizes, long enough, String route, String cost) {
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
                Phrases.percent(count, sizes.count()) + " of " + kind.operation.label() + " " + route + " are " + size
                        + ": " + kind.remedy,
                "There are " + Phrases.number(count) + " of them. " + cost,
                kind.advice));
    }

    private static Optional<Finding> fetchingAtomics(PhaseView view) {
        long count = sizes(true, view, OperationKind.FETCHING_ATOMIC).count();
        return count < MIN_ROUND_TRIPS * Math.max(1, view.parts().size())
                ? Optional.empty()
                : Optional.of(new Finding(
                        Phrases.number(count) + " fetching atomics over " + view.networkNames()
                                + " each wait for a round trip",
                        "Where the result is not needed, use the form without 'Fetch'. Where it can wait, use the Nbi"
                                + " form. Where it decides what happens next, let the owner decide, in a mailbox's"
                                + " handler."));
    }
}
