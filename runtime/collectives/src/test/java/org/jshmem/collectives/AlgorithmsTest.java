package org.jshmem.collectives;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.collectives.messaging.ScratchSpace;
import org.jshmem.collectives.rules.CollectiveKind;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm against a sequential answer. One job forces the n-th algorithm of every collective. */
class AlgorithmsTest {
    private static final List<String> TRANSPORTS = List.of("shm", "mixed", "tcp");
    private static final int LINEUPS = Stream.of(CollectiveKind.values())
            .mapToInt(c -> c.implementedAlgorithms().size())
            .max()
            .orElseThrow();

    static List<String> lineup(int index) {
        List<String> settings = new ArrayList<>(List.of("coll_tuned_use_dynamic_rules=1"));
        for (CollectiveKind collective : CollectiveKind.values()) {
            List<String> names = collective.implementedAlgorithms();
            settings.add("coll_tuned_" + collective.label() + "_algorithm=" + names.get(index % names.size()));
        }
        return settings;
    }

    static IntStream lineups() {
        return IntStream.range(0, LINEUPS);
    }

    /** Every lineup on 1 to 9 PEs, with the transports taking turns. */
    static Stream<Arguments> jobs(int turn) {
        List<Arguments> jobs = new ArrayList<>();
        for (int lineup = 0; lineup < LINEUPS; lineup++) {
            for (int pes = 1; pes <= 9; pes++) {
                jobs.add(Arguments.of(lineup, pes, TRANSPORTS.get((lineup + pes + turn) % 3)));
            }
        }
        return jobs.stream();
    }

    private static boolean isQuick(Arguments job) {
        return (int) job.get()[1] <= 5;
    }

    static Stream<Arguments> someJobs() {
        return jobs(0).filter(AlgorithmsTest::isQuick);
    }

    static Stream<Arguments> otherJobs() {
        return Stream.of(jobs(0).filter(job -> !isQuick(job)), jobs(1), jobs(2)).flatMap(jobs -> jobs);
    }

    @ParameterizedTest(name = "lineup {0} on {1} PEs over {2}")
    @MethodSource("someJobs")
    void givesTheSequentialAnswer(int lineup, int pes, String transport) {
        List<String> settings = lineup(lineup);
        for (CollectiveKind collective :
                EnumSet.complementOf(EnumSet.of(CollectiveKind.BARRIER, CollectiveKind.SCAN))) {
            // Not a whole number of elements.
            settings.add("coll_tuned_" + collective.label() + "_algorithm_segmentsize=150");
            settings.add("coll_tuned_" + collective.label() + "_algorithm_chain_fanout=3");
            settings.add("coll_tuned_" + collective.label() + "_algorithm_tree_fanout=3");
        }
        settings.add("coll_tuned_bcast_algorithm_knomial_radix=3");
        for (String collective : List.of("alltoall", "reduce", "scatter")) {
            settings.add("coll_tuned_" + collective + "_algorithm_max_requests=" + pes % 4);
        }
        // With small inboxes, the longest count goes by posted addresses.
        settings.add("coll_tuned_pre_allocate_memory_comm_size_limit=0");
        TestPe.run(pes, transport, settings, pe -> {
            CollectiveExercise exercise = new CollectiveExercise(pe, pe.world(), 101);
            IntStream.of(0, 1, Math.max(1, pes - 1), 101).distinct().forEach(exercise::everything);
        });
    }

    @Tag("slow")
    @ParameterizedTest(name = "lineup {0} on {1} PEs over {2}")
    @MethodSource("otherJobs")
    void givesItOnMorePesAndTheOtherTransports(int lineup, int pes, String transport) {
        givesTheSequentialAnswer(lineup, pes, transport);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("lineups")
    void worksOnMoreThanItsScratchSpaceHolds(int lineup) {
        int count = (int) (ScratchSpace.LIMIT / Integer.BYTES) + 13;
        TestPe.run(3, lineup % 2 == 0 ? "shm" : "mixed", lineup(lineup), pe -> {
            CollectiveExercise exercise = new CollectiveExercise(pe, pe.world(), count);
            exercise.rooted(count, lineup % 3);
            exercise.unrooted(count);
        });
    }

    /** Ranks that are out of order put each host's members apart. */
    @ParameterizedTest
    @MethodSource("lineups")
    void worksOnATeamWhoseHostsInterleave(int lineup) {
        TestPe.run(5, "mixed", lineup(lineup), pe -> {
            CollectiveGroup team = pe.world().split(CollectiveCall.SPLIT, new int[] {3, 0, 4, 2, 1});
            CollectiveExercise exercise = new CollectiveExercise(pe, team, 3000);
            exercise.everything(2);
            exercise.everything(3000);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "2,shm,tuned",
        "2,tcp,tuned",
        "5,shm,tuned",
        "5,tcp,tuned",
        "5,mixed,tuned",
        "3,mixed,basic",
        "1,shm,tuned"
    })
    void theFixedRulesCoverEverySize(int pes, String transport, String component) {
        TestPe.run(pes, transport, List.of("coll=" + component), pe -> {
            CollectiveExercise exercise = new CollectiveExercise(pe, pe.world(), 1 << 17);
            for (int count = 2; count <= 1 << 17; count *= 4) {
                exercise.rooted(count, count % pes);
                exercise.unrooted(count);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("lineups")
    void floatingPointSumsHaveTheSameBitsOnAllPesAndInEveryRun(int lineup) {
        Set<List<Long>> results = ConcurrentHashMap.newKeySet();
        for (int run = 0; run < 2; run++) {
            TestPe.run(6, lineup % 2 == 0 ? "shm" : "mixed", lineup(lineup), pe -> {
                long buffer = pe.allocate(5000 * Double.BYTES);
                Random random = new Random(pe.rank());
                List<Long> bits = new ArrayList<>();
                for (int count : new int[] {3, 5000}) {
                    for (long i = 0; i < count; i++) {
                        pe.heap()
                                .set(
                                        JAVA_DOUBLE,
                                        buffer + 8 * i,
                                        Math.scalb(random.nextGaussian(), random.nextInt(40)));
                    }
                    pe.heap().set(JAVA_LONG, buffer, Double.doubleToRawLongBits(Double.NaN) + pe.rank());
                    pe.world()
                            .reduce(
                                    CollectiveCall.REDUCE,
                                    ReduceOperator.SUM,
                                    ElementType.DOUBLE,
                                    buffer,
                                    buffer,
                                    count,
                                    CollectiveGroup.NO_ROOT);
                    LongStream.of(pe.heap().asSlice(buffer, 8L * count).toArray(JAVA_LONG))
                            .forEach(bits::add);
                }
                long nan = bits.set(0, 0L) ^ Long.rotateLeft(bits.set(3, 0L), 17);
                assertThat(pe.world().allgatherValue(CollectiveCall.SPLIT, nan)).containsOnly(nan);
                results.add(bits);
            });
        }
        assertThat(results.size()).isOne();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5})
    void nobodyLeavesABarrierBeforeAllHaveArrived(int lineup) {
        for (int pes : new int[] {2, 7}) {
            AtomicLong arrivals = new AtomicLong();
            TestPe.run(pes, lineup == 4 ? "shm" : "mixed", lineup(lineup), pe -> {
                for (long round = 1; round <= 100; round++) {
                    arrivals.incrementAndGet();
                    pe.world().sync(CollectiveCall.BARRIER);
                    assertThat(arrivals.get()).isGreaterThanOrEqualTo(round * pes);
                }
            });
        }
    }
}
