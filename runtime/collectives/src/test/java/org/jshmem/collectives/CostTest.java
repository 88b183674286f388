package org.jshmem.collectives;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.jshmem.collectives.ElementType.LONG;
import static org.jshmem.collectives.ReduceOperator.SUM;

import com.sun.management.ThreadMXBean;
import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jshmem.collectives.messaging.GroupBlockLayout;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What collectives cost in messages, memory and garbage. */
class CostTest {
    private static final int PES = 64;
    private static final int LOG = 6;

    /** By collective, the algorithms in which each PE sends and receives O(log n) messages. */
    private static final Map<String, List<String>> LOGARITHMIC = Map.of(
            "barrier", List.of("recursive_doubling", "bruck", "tree"),
            "bcast", List.of("binary_tree", "binomial", "knomial", "scatter_allgather"),
            "reduce", List.of("binomial", "rabenseifner"),
            "allreduce", List.of("recursive_doubling", "rabenseifner"),
            "allgather", List.of("bruck", "recursive_doubling"),
            "alltoall", List.of("modified_bruck"),
            "gather", List.of("binomial"),
            "scatter", List.of("binomial"),
            "reduce_scatter", List.of("recursive_halving"),
            "scan", List.of("recursive_doubling"));

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void logarithmicAlgorithmsAreSoOn64Pes(int lineup) {
        List<String> settings = new ArrayList<>(List.of("coll_tuned_use_dynamic_rules=1"));
        LOGARITHMIC.forEach((collective, names) ->
                settings.add("coll_tuned_" + collective + "_algorithm=" + names.get(lineup % names.size())));
        // A step is a post and a message; the most is 3 log n steps, after the barrier's log n signals.
        assertThat(busiestPe(settings))
                .hasSize(10)
                .allSatisfy((call, messages) -> assertThat(messages).as(call).isBetween(LOG, 7 * LOG));
    }

    /** A linear algorithm or a ring would send at least {@code pes - 1}. The thousand leave out what connects widely. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"64,tcp,", "256,tcp,", "256,mixed,", "1024,tcp,barrier allreduce bcast reduce"})
    void theFixedRulesForSmallCallsAreLogarithmic(int pes, String transport, String only) {
        var system = ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class);
        assumeThat(system.getMaxFileDescriptorCount()).isGreaterThan(16_000);
        int log = Integer.numberOfTrailingZeros(pes);
        Collection<String> names = only == null ? LOGARITHMIC.keySet() : List.of(only.split(" "));
        Map<String, Integer> busiest = busiestPe(pes, transport, List.of(), names, 1);
        assertThat(busiest)
                .hasSameSizeAs(names)
                .allSatisfy((call, messages) -> assertThat(messages).as(call).isBetween(log - 1, 5 * log));
    }

    /** PEs that wait look at the cards of others, and each look at another host would open a connection. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void aLatePeMakesNobodyOpenMoreConnections() {
        var system = ManagementFactory.getPlatformMXBean(UnixOperatingSystemMXBean.class);
        TestPe.run(24, "mixed", pe -> {
            pe.world().sync(CollectiveCall.BARRIER);
            pe.world().sync(CollectiveCall.BARRIER);
            long before = system.getOpenFileDescriptorCount();
            Thread.sleep(pe.rank() == 7 ? 400 : 0);
            pe.world().sync(CollectiveCall.BARRIER);
            assertThat(system.getOpenFileDescriptorCount() - before).isLessThan(24);
            pe.world().sync(CollectiveCall.BARRIER);
        });
    }

    @Test
    void linearOnesAreNot() {
        Map<String, Integer> busiest = busiestPe(List.of("coll=basic"));
        assertThat(busiest)
                .allSatisfy((call, messages) -> assertThat(messages).as(call).isGreaterThanOrEqualTo(PES - 1));
    }

    @Test
    void twoPesOverTcpSendOneMessageEachForABarrierOrASmallReduction() {
        TestPe.run(2, "tcp", List.of(MessageCounter.ENABLE), pe -> {
            long buffer = pe.allocate(64);
            MessageCounter.Counts counts = MessageCounter.of(pe.spml());
            pe.world().sync(CollectiveCall.BARRIER);
            assertThat(counts.takeFlushes()).isOne();
            pe.world().reduce(CollectiveCall.REDUCE, SUM, LONG, buffer, buffer, 8, CollectiveGroup.NO_ROOT);
            assertThat(counts.takeFlushes()).isOne();
            pe.world().move(CollectiveCall.BROADCAST, LONG, buffer, buffer, 8, 0);
            assertThat(counts.takeFlushes()).isOne();
        });
    }

    @Test
    void onlyLeadersSendBetweenHostsInAHierarchicalCollective() {
        List<String> names = List.of("allgather", "allreduce", "barrier", "bcast", "reduce");
        List<String> settings = new ArrayList<>(List.of("coll_tuned_use_dynamic_rules=1", MessageCounter.ENABLE));
        names.forEach(name -> settings.add("coll_tuned_" + name + "_algorithm=hierarchical"));
        TestPe.run(6, "mixed", settings, pe -> {
            long dest = pe.allocate(8 * 6 * 5000);
            long source = pe.allocate(8 * 5000);
            for (String name : names) {
                call(pe.world(), name, dest, source, 1);
                call(pe.world(), name, dest, source, 5000);
            }
            // Hosts are pairs of PEs. The first of each leads it, and so does the root, PE 1.
            assertThat(MessageCounter.of(pe.spml()).targets().stream().anyMatch(peer -> peer / 2 != pe.rank() / 2))
                    .isEqualTo(pe.rank() % 2 == 0 || pe.rank() == 1);
        });
    }

    @ParameterizedTest
    @CsvSource({"2,1", PES + "," + LOG})
    void theSharedBarrierIsACentralCounterWhenPesOutnumberCpus(int pes, int steps) {
        List<String> settings =
                List.of("coll_tuned_use_dynamic_rules=1", "coll_tuned_barrier_algorithm=shared", MessageCounter.ENABLE);
        TestPe.run(pes, "shm", settings, pe -> {
            pe.world().sync(CollectiveCall.BARRIER);
            assertThat(MessageCounter.of(pe.spml()).takeMessages())
                    .isEqualTo(pe.spml().environment().waiter().crowded() ? 0 : steps);
        });
    }

    @Test
    void aTeamOf256NeedsLittleMemory() {
        assertThat(GroupBlockLayout.of(256, false).bytes()).isLessThan(82 << 10);
        for (int pes = 1; pes <= 32; pes++) {
            assertThat(GroupBlockLayout.of(pes, true).bytes()).isLessThan(96 << 10);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "mixed"})
    void scratchSpaceIsBoundedWhateverTheSize(String transport) {
        TestPe.run(3, transport, List.of("memheap_pool_size=3m"), pe -> {
            int count = 1 << 19;
            long dest = pe.allocate(8L * 3 * count);
            long source = pe.allocate(8L * 3 * count);
            for (String name : LOGARITHMIC.keySet()) {
                call(pe.world(), name, dest, source, count);
            }
            long[] array = new long[count];
            Arrays.fill(array, 1);
            pe.world().reduceArray(SUM, LONG, array, count);
            assertThat(LongStream.of(array).sum()).isEqualTo(3L * count);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "mixed"})
    void callsAllocateNothing(String transport) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        String[] names = LOGARITHMIC.keySet().toArray(String[]::new);
        TestPe.run(3, transport, pe -> {
            long dest = pe.allocate(1 << 17);
            long source = pe.allocate(1 << 17);
            // First uses allocate, and so does the JDK's own code until it is compiled.
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 1000 && pe.world().reduceValue(ReduceOperator.MAX, LONG, least) > 0; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (String name : names) {
                    call(pe.world(), name, dest, source, 1);
                    call(pe.world(), name, dest, source, 5000);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        });
    }

    private static Map<String, Integer> busiestPe(List<String> settings) {
        return busiestPe(PES, "shm", settings, LOGARITHMIC.keySet(), PES);
    }

    /** By collective, the most messages that any PE sends. */
    private static Map<String, Integer> busiestPe(
            int pes, String transport, List<String> settings, Collection<String> names, int count) {
        Map<String, Integer> most = new ConcurrentHashMap<>();
        List<String> counted = new ArrayList<>(settings);
        counted.add(MessageCounter.ENABLE);
        TestPe.run(pes, transport, counted, pe -> {
            long dest = pe.allocate(8L * pes * count);
            long source = pe.allocate(8L * pes * count);
            for (String name : names) {
                call(pe.world(), name, dest, source, count);
                most.merge(name, MessageCounter.of(pe.spml()).takeMessages(), Math::max);
            }
        });
        return most;
    }

    private static void call(CollectiveGroup group, String name, long dest, long source, int count) {
        switch (name) {
            case "barrier" -> group.sync(CollectiveCall.BARRIER);
            case "bcast" -> group.move(CollectiveCall.BROADCAST, LONG, dest, source, count, 1);
            case "reduce" -> group.reduce(CollectiveCall.REDUCE_TO, SUM, LONG, dest, source, count, 1);
            case "allreduce" ->
                group.reduce(CollectiveCall.REDUCE, SUM, LONG, dest, source, count, CollectiveGroup.NO_ROOT);
            case "allgather" -> group.move(CollectiveCall.FCOLLECT, LONG, dest, source, count, CollectiveGroup.NO_ROOT);
            case "alltoall" -> group.move(CollectiveCall.ALLTOALL, LONG, dest, source, count, CollectiveGroup.NO_ROOT);
            case "gather" -> group.move(CollectiveCall.GATHER, LONG, dest, source, count, 1);
            case "scatter" -> group.move(CollectiveCall.SCATTER, LONG, dest, source, count, 1);
            case "reduce_scatter" ->
                group.reduce(CollectiveCall.REDUCE_SCATTER, SUM, LONG, dest, source, count, CollectiveGroup.NO_ROOT);
            default -> group.reduce(CollectiveCall.INSCAN, SUM, LONG, dest, source, count, CollectiveGroup.NO_ROOT);
        }
    }
}
