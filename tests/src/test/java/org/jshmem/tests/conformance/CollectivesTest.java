package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Tag;

/** Collectives against a sequential answer, back to back with no barrier between them. */
class CollectivesTest {
    private static final long UNTOUCHED = -99;

    @Everywhere
    void dataMovesOnEveryType(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            new TeamExercise(shmem, type, 3).move(shmem.world());
        }
    }

    @Everywhere
    void dataIsCombinedOnEveryType(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            new TeamExercise(shmem, type, 3).combine(shmem.world(), ReduceOp.SUM);
        }
    }

    @ShmemTest(pes = 3)
    void everyOperationOnEveryType(Shmem shmem) {
        for (TestedType type : TestedType.ALL) {
            TeamExercise exercise = new TeamExercise(shmem, type, 67);
            boolean real = type == TestedType.FLOAT || type == TestedType.DOUBLE;
            for (ReduceOp op : real ? List.of(ReduceOp.PROD, ReduceOp.MIN, ReduceOp.MAX) : List.of(ReduceOp.values())) {
                exercise.combine(shmem.world(), op);
            }
        }
    }

    @Everywhere
    void zeroElementsAreNoSpecialCase(Shmem shmem) {
        TeamExercise exercise = new TeamExercise(shmem, TestedType.INT, 0);
        exercise.move(shmem.world());
        exercise.combine(shmem.world(), ReduceOp.MAX);
        SymmetricLongArray empty = shmem.mallocLong(0);
        assertThat(shmem.world().collect(empty, empty, 0)).isZero();
        shmem.world().reduce(ReduceOp.SUM, new long[0]);
    }

    @Everywhere
    void subteamsLeaveOtherPesAlone(Shmem shmem) {
        int n = shmem.nPes();
        TeamExercise exercise = new TeamExercise(shmem, TestedType.SHORT, 2);
        Optional<Team> reversed = shmem.world().splitStrided(n - 1, -2, (n + 1) / 2);
        reversed.ifPresent(exercise::move);
        reversed.ifPresent(team -> exercise.combine(team, ReduceOp.XOR));
        shmem.barrierAll();
        if (reversed.isEmpty()) {
            assertThat(exercise.dest.local()).containsOnly(0);
        }
        new TeamExercise(shmem, TestedType.INT, 2).move(shmem.shared());
    }

    @Tag("slow")
    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp", "mixed"})
    void largeMessagesAndLongRunsOfSmallOnes(Shmem shmem) {
        TeamExercise large = new TeamExercise(shmem, TestedType.LONG, 9001);
        large.move(shmem.world());
        large.combine(shmem.world(), ReduceOp.SUM);
        TeamExercise small = new TeamExercise(shmem, TestedType.LONG, 1);
        for (int round = 0; round < 100; round++) {
            small.move(shmem.world());
            small.combine(shmem.world(), ReduceOp.SUM);
        }
    }

    @Everywhere
    void plainValues(Shmem shmem) {
        Team world = shmem.world();
        long me = shmem.myPe();
        int n = shmem.nPes();
        assertThat(world.reduce(ReduceOp.MAX, me)).isEqualTo(n - 1);
        assertThat(world.reduce(ReduceOp.MIN, -0.5 * me - 1)).isEqualTo(-0.5 * (n - 1) - 1);
        assertThat(world.exscan(ReduceOp.SUM, me + 1)).isEqualTo(me * (me + 1) / 2);
        assertThat(world.exscan(ReduceOp.PROD, 2)).isEqualTo(1L << me);
        assertThat(world.broadcastLong(Long.MIN_VALUE + me, n - 1)).isEqualTo(Long.MIN_VALUE + n - 1);
        assertThat(world.broadcastDouble(Math.PI + me, n / 2)).isEqualTo(Math.PI + (int) (n * 0.5));
        long[] longs = {1L << me, -1};
        double[] doubles = {0.5, 2};
        world.reduce(ReduceOp.OR, longs);
        world.reduce(ReduceOp.PROD, doubles);
        assertThat(longs).containsExactly((1L << n) - 1, -1);
        assertThat(doubles).containsExactly(1.0 / (1 << n), 1 << n);
    }

    @Everywhere
    void floatingPointSumsHaveTheSameBitsEverywhere(Shmem shmem) {
        SymmetricDoubleArray values = shmem.mallocDouble(3000);
        for (int count : new int[] {1, 3000}) {
            for (int i = 0; i < count; i++) {
                values.setLocal(i, Math.pow(-7.3, (shmem.myPe() * 5 + i) % 17));
            }
            shmem.world().reduce(ReduceOp.SUM, values, values, count);
            double[] sums = new double[count];
            values.getLocal(0, sums, 0, count);
            assertThat(shmem.world().broadcastLong(Arrays.hashCode(sums), 0)).isEqualTo(Arrays.hashCode(sums));
        }
    }

    /** Two arrays, and the right answer of every collective on them. */
    private static final class TeamExercise {
        private final int count;
        private final Typed source;
        private final Typed dest;
        private int round;

        TeamExercise(Shmem shmem, TestedType type, int count) {
            long length = 2L * shmem.nPes() * Math.max(count, shmem.nPes()) + 1;
            this.count = count;
            this.source = type.malloc(shmem, length);
            this.dest = type.malloc(shmem, length);
        }

        void move(Team team) {
            int me = team.myPe();
            int n = team.nPes();
            int root = 1 % n;
            check(team, count, i -> value(root, i), () -> team.broadcast(dest.of(), source.of(), count, root));
            checkInPlace(team, i -> value(root, i), () -> team.broadcast(source.of(), source.of(), count, root));
            check(
                    team,
                    count,
                    i -> value(root, me * count + i),
                    () -> team.scatter(dest.of(), source.of(), count, root));
            IntToLongFunction joined = i -> value(i / count, i % count);
            check(team, me == root ? n * count : 0, joined, () -> team.gather(dest.of(), source.of(), count, root));
            check(team, n * count, joined, () -> team.fcollect(dest.of(), source.of(), count));
            IntToLongFunction exchanged = i -> value(i / count, me * count + i % count);
            check(team, n * count, exchanged, () -> team.alltoall(dest.of(), source.of(), count));
            for (int[] strides : new int[][] {{2, 2}, {2, 1}, {1, 2}}) {
                int to = strides[0];
                int from = strides[1];
                check(
                        team,
                        n * count * to,
                        i -> i % to != 0 ? UNTOUCHED : value(i / to / count, (me * count + i / to % count) * from),
                        () -> team.alltoalls(dest.of(), source.of(), to, from, count));
            }
            // PE p gives p elements.
            int[] giver = IntStream.range(0, n)
                    .flatMap(pe -> IntStream.range(0, pe).map(_ -> pe))
                    .toArray();
            check(
                    team,
                    giver.length,
                    i -> value(giver[i], i - giver[i] * (giver[i] - 1) / 2),
                    () -> assertThat(team.collect(dest.of(), source.of(), me)).isEqualTo(giver.length));
        }

        void combine(Team team, ReduceOp op) {
            int me = team.myPe();
            int n = team.nPes();
            IntToLongFunction total = i -> fold(op, n, i);
            check(team, count, total, () -> team.reduce(op, dest.of(), source.of(), count));
            checkInPlace(team, total, () -> team.reduce(op, source.of(), source.of(), count));
            check(team, me == n - 1 ? count : 0, total, () -> team.reduceTo(op, dest.of(), source.of(), count, n - 1));
            check(
                    team,
                    count,
                    i -> fold(op, n, me * count + i),
                    () -> team.reduceScatter(op, dest.of(), source.of(), count));
            check(team, count, i -> fold(op, me + 1, i), () -> team.inscan(op, dest.of(), source.of(), count));
            checkInPlace(team, i -> fold(op, me + 1, i), () -> team.inscan(op, source.of(), source.of(), count));
            check(team, count, i -> fold(op, me, i), () -> team.exscan(op, dest.of(), source.of(), count));
            checkInPlace(team, i -> fold(op, me, i), () -> team.exscan(op, source.of(), source.of(), count));
        }

        private void check(Team team, int written, IntToLongFunction expected, Runnable call) {
            refill(team);
            call.run();
            expect(dest, i -> i < written ? expected.applyAsLong(i) : UNTOUCHED);
            expect(source, own(team));
        }

        private void checkInPlace(Team team, IntToLongFunction expected, Runnable call) {
            refill(team);
            call.run();
            expect(source, i -> (i < count ? expected : own(team)).applyAsLong(i));
        }

        /** New values for each call, so that stale or early data shows. */
        private void refill(Team team) {
            round++;
            source.set(all(own(team)));
            dest.set(all(_ -> UNTOUCHED));
        }

        private void expect(Typed array, IntToLongFunction expected) {
            assertThat(array.local()).as("%s in call %d", array, round).isEqualTo(all(expected));
        }

        private IntToLongFunction own(Team team) {
            int me = team.myPe();
            return i -> value(me, i);
        }

        private long[] all(IntToLongFunction element) {
            long[] values = new long[(int) source.array().length()];
            Arrays.setAll(values, element);
            return values;
        }

        /** Small enough that a sum of eight, or a product of three, fits a byte. */
        private long value(int pe, int i) {
            return (pe * 3L + i * 7L + round) % 11 - 5;
        }

        private long fold(ReduceOp op, int pes, int i) {
            LongBinaryOperator combine =
                    switch (op) {
                        case SUM -> Long::sum;
                        case PROD -> (a, b) -> a * b;
                        case MIN -> Math::min;
                        case MAX -> Math::max;
                        case AND -> (a, b) -> a & b;
                        case OR -> (a, b) -> a | b;
                        case XOR -> (a, b) -> a ^ b;
                    };
            return IntStream.range(0, pes)
                    .mapToLong(pe -> value(pe, i))
                    .reduce(combine)
                    .orElse(identity(op));
        }

        /** An infinity reads back as the largest or smallest long. */
        private long identity(ReduceOp op) {
            long largest = source.type() == TestedType.FLOAT
                    ? Long.MAX_VALUE
                    : Long.MAX_VALUE >> (64 - 8 * source.type().bytes);
            return switch (op) {
                case SUM, OR, XOR -> 0;
                case PROD -> 1;
                case AND -> -1;
                case MIN -> largest;
                case MAX -> -largest - 1;
            };
        }
    }
}
