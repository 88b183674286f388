package org.jshmem.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.Profile;
import org.jshmem.report.PhaseView.PairTraffic;

/** Finds traffic that piles up at one PE, or takes a slower way than it need. */
final class TrafficFindings {
    /** Fewer than this take too little time to mention. */
    private static final long MIN_OPERATIONS = 100;

    private static final long MIN_MESSAGES = 10_000;
    private static final long MIN_BYTES = 1 << 20;

    /** A hot PE is the target of this many times what any other is. */
    private static final int HOT = 3;

    private static final String SPREAD_DATA = "Spread that data over the PEs, or use a broadcast or a reduction.";

    private TrafficFindings() {}

    static List<Finding> in(PhaseView view) {
        return Stream.of(
                        hotTarget(
                                        view,
                                        OperationKind::isOneSided,
                                        PowerOfTwoHistogram::count,
                                        MIN_OPERATIONS,
                                        "one-sided operations",
                                        SPREAD_DATA)
                                .or(() -> hotTarget(
                                        view,
                                        OperationKind::isOneSided,
                                        PowerOfTwoHistogram::sum,
                                        MIN_BYTES,
                                        "one-sided bytes",
                                        SPREAD_DATA)),
                        hotTarget(
                                view,
                                OperationKind.HANDLED_MESSAGE::equals,
                                PowerOfTwoHistogram::count,
                                MIN_MESSAGES,
                                "mailbox messages",
                                "Choose the receivers so that each gets about as many, as a hash of the key does."),
                        betweenHosts(view),
                        networkWithinHost(view),
                        unusedRdma(view.run()))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Finding> hotTarget(
            PhaseView view,
            Predicate<OperationKind> kinds,
            ToLongFunction<PowerOfTwoHistogram> measure,
            long enough,
            String unit,
            String advice) {
        long[] byTarget = new long[view.run().size()];
        for (PairTraffic link : view.links()) {
            if (link.isRemote() && kinds.test(link.operation())) {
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
                "PE " + hot + " is the target of " + Phrases.percent(byTarget[hot], total) + " of " + unit,
                "No other PE has more than " + Phrases.percent(sorted[sorted.length - 2], total) + ". " + advice));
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
                Phrases.percent(crossing, all) + " of the program's bytes travel between hosts",
                "That is " + ValueFormats.bytes(crossing) + ", more than if the PEs were placed at random."
                        + " Keep those that talk on one host, with --map-by or a rankfile."));
    }

    /** The setting leaves out TCP, so it works only if every host has a device. */
    private static Optional<Finding> unusedRdma(RecordedRun run) {
        Map<String, String> devices = new LinkedHashMap<>();
        boolean usesTcp = false;
        for (Profile profile : run.profiles()) {
            String host = run.hosts().get(profile.origin().rank());
            if (!profile.conditions().rdmaDevice().isEmpty()) {
                devices.putIfAbsent(host, profile.conditions().rdmaDevice());
            }
            for (int peer = 0; peer < run.size(); peer++) {
                usesTcp |= profile.transports().get(peer).equals("tcp")
                        && !run.hosts().get(peer).equals(host);
            }
        }
        if (!usesTcp || devices.size() < run.distinctHosts().size()) {
            return Optional.empty();
        }
        Map.Entry<String, String> first = devices.entrySet().iterator().next();
        return Optional.of(
                new Finding(
                        "The hosts talk over TCP, although each has an RDMA device",
                        first.getKey() + " has " + first.getValue()
                                + ". To use the devices, run with -Dspml=shm,ofi. That needs libfabric on every host, and is not encrypted."));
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
