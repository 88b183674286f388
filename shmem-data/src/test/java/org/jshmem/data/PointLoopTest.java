package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.assertj.core.api.AbstractThrowableAssert;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a point loop means, and its rules, whether or not its body is compiled. */
class PointLoopTest {
    private static void run(int pes, String mode, Consumer<Shmem> program) {
        Shmem.builder().pes(pes).set("loops_compile", mode).run(program::accept);
    }

    private static DoubleGrid numbered(Shmem shmem, int rows, int columns) {
        DoubleGrid grid = DoubleGrid.builder(shmem, rows, columns).build();
        grid.fill((i, j) -> 100 * i + j);
        return grid;
    }

    private static AbstractThrowableAssert<?, ?> breaksRule(PointLoop loop, PointLoop.Body body) {
        return assertThatThrownBy(() -> loop.forEach(body)).isExactlyInstanceOf(IllegalStateException.class);
    }

    @ShmemTest(pes = {1, 2, 3, 5, 7, 12})
    void aLoopReadsWhatAnExchangeGivesThroughEveryWall(Shmem shmem) {
        for (Wall wall : Wall.values()) {
            DoubleGrid u = DoubleGrid.builder(shmem, 5, 2)
                    .halo(3)
                    .periodic(false, true)
                    .build();
            FloatGrid v = FloatGrid.builder(shmem, 5, 2).build();
            DoubleGrid out = u.like();
            u.setWall(0, wall);
            v.setWall(1, wall, Wall.NEAREST);
            u.fill((i, j) -> 1 + 10 * i + j);
            u.fillBoundary((i, _) -> 1000 * i);
            v.fill((i, j) -> i - j / 8.0);
            u.points()
                    .withHalos(u)
                    .withHalos(v, u)
                    .forEach(p -> out.set(p, u.at(p, -3, 3) + u.at(p, 2, -1) * v.at(p, 1, -1)));
            u.exchangeHalos();
            v.exchangeHalos();
            for (int i = u.start(0); i < u.end(0); i++) {
                for (int j = u.start(1); j < u.end(1); j++) {
                    assertThat(out.getLocal(i, j))
                            .isEqualTo(u.getLocal(i - 3, j + 3) + u.getLocal(i + 2, j - 1) * v.getLocal(i + 1, j - 1));
                }
            }
        }
    }

    @ShmemTest(pes = {1, 3, 7})
    void reductionsCoverTheBoxAndTheColour(Shmem shmem) {
        DoubleGrid u = numbered(shmem, 4, 5);
        PointLoop box =
                u.points().within(new int[] {1, -9}, new int[] {3, 4}).within(new int[] {0, 1}, new int[] {9, 9});
        assertThat(box.sum(u::at)).isEqualTo(101 + 102 + 103 + 201 + 202 + 203);
        assertThat(box.colour(1).sum(u::at)).isEqualTo(102 + 201 + 203);
        assertThat(box.colour(0).min(u::at)).isEqualTo(101);
        assertThat(box.colour(0).max(p -> -u.at(p))).isEqualTo(-101);
        assertThat(box.colour(0).colour(1).max(u::at)).isEqualTo(Double.NEGATIVE_INFINITY);
        assertThat(box.within(new int[] {2, 2}, new int[] {1, 3}).min(u::at)).isEqualTo(Double.POSITIVE_INFINITY);
        assertThat(u.points().sum(p -> p.j() == 0 ? 1e300 : p.j() == 4 ? -1e300 : 0.5))
                .isEqualTo(6);
        assertThat(u.points().max(p -> p.i() == 3 && p.j() == 1 ? Double.NaN : 1))
                .isNaN();
        assertThat(Double.valueOf(u.points().min(p -> p.i() == 2 ? -0.0 : 0.0))).isEqualTo(Double.valueOf(-0.0));
    }

    @Test
    void anExtremeIsFoundInEveryLaneAndNeverBeyondARow() {
        double negativeNan = Double.longBitsToDouble(-1);
        double[][] pairs = {{1, 2}, {-1, -2}, {0.0, -0.0}, {1, Double.NaN}, {1, negativeNan}, {-1, 1 / 0.0}};
        run(1, "always", shmem -> {
            // The longer rows start early, at a cache line.
            for (int columns : new int[] {1, 7, 9, 131}) {
                DoubleGrid u = DoubleGrid.builder(shmem, 2, columns + 3).build();
                PointLoop inner = u.points().within(new int[] {0, 2}, new int[] {2, columns + 2});
                for (double[] pair : pairs) {
                    for (int place : new int[] {0, 1, 5, 6, 7, 8, 128, 129, 130}) {
                        int column = 2 + place % columns;
                        u.fill((i, j) -> j < 2 || j >= columns + 2 ? Double.NaN : pair[i == 1 && j == column ? 1 : 0]);
                        assertThat(List.of(inner.min(u::at), inner.max(u::at)))
                                .containsExactly(Math.min(pair[0], pair[1]), Math.max(pair[0], pair[1]));
                    }
                }
            }
        });
    }

    @ShmemTest(pes = 3, spml = "shm")
    void pairsSwapInOrderAfterEveryKindOfRun(Shmem shmem) {
        DoubleGrid a = numbered(shmem, 3, 3);
        DoubleGrid b = a.like();
        DoubleGrid c = a.like();
        b.addScalar(1);
        PointLoop rotating = a.points()
                .within(new int[] {0, 0}, new int[] {1, 1})
                .swapping(a, b)
                .swapping(b, c);
        assertThat(rotating.sum(b::at)).isEqualTo(1);
        assertThat(List.of(a.sum(), b.sum(), c.sum())).containsExactly(9.0, 0.0, 909.0);
        rotating.repeat(0, _ -> {});
        rotating.repeat(2, _ -> {});
        assertThat(List.of(a.sum(), b.sum(), c.sum())).containsExactly(909.0, 9.0, 0.0);
    }

    @ShmemTest(
            pes = {1, 2},
            spml = "shm")
    void aSwapLeavesEachGridTheEndsOfItsRowsHoweverTheyWereSet(Shmem shmem) {
        List<Consumer<DoubleGrid>> ways = List.of(
                grid -> grid.fillBoundary((_, _) -> 7),
                grid -> grid.setLocal(grid.start(0) + 2, -1, 7),
                grid -> grid.values()[grid.index(grid.start(0) + 2, -1)] = 7,
                grid -> {
                    grid.setWall(1, Wall.NEAREST);
                    grid.exchangeHalos();
                    grid.setWall(1, Wall.FIXED);
                });
        for (Consumer<DoubleGrid> way : ways) {
            DoubleGrid a = DoubleGrid.builder(shmem, 12, 3).build();
            DoubleGrid b = a.like();
            DoubleGrid mirrored = a.like();
            a.addScalar(7);
            way.accept(a);
            b.swapWith(a);
            mirrored.setWall(1, Wall.MIRROR);
            mirrored.addScalar(5);
            mirrored.exchangeHalos();
            DoubleGrid plain = DoubleGrid.builder(shmem, 12, 3).build();
            plain.swapWith(mirrored);
            int row = a.start(0) + 2;
            assertThat(List.of(a.getLocal(row, -1), b.getLocal(row, -1), plain.getLocal(row, -1)))
                    .containsExactly(7.0, 0.0, 0.0);
        }
    }

    /** The tiles are large enough for several steps to be done at once. */
    @ParameterizedTest
    @CsvSource({"1, 700 330", "2, 420 1100", "3, 200 60 50"})
    void repeatGivesTheResultOfSoManyRuns(int pes, String sizes) {
        int[] shape =
                List.of(sizes.split(" ")).stream().mapToInt(Integer::parseInt).toArray();
        run(pes, "always", shmem -> {
            List<DoubleGrid> results = new ArrayList<>();
            for (boolean repeats : new boolean[] {false, true}) {
                DoubleGrid now = DoubleGrid.builder(shmem, shape)
                        .periodic(periodicInFirst(shape))
                        .build();
                DoubleGrid before = now.like();
                DoubleGrid next = now.like();
                now.setWall(1, Wall.FIXED, Wall.MIRROR_NEGATED);
                now.fillPoints(shape.length, (i, j, k) -> (i * 7 + j * 31 + k * 17) % 101);
                now.fillBoundaryPoints(shape.length, (_, j, _) -> j);
                int[] to = shape.clone();
                to[0] -= 2;
                PointLoop loop = now.points()
                        .withHalos(now)
                        .within(new int[shape.length], to)
                        .swapping(before, now)
                        .swapping(now, next);
                PointLoop.Body body = shape.length == 2
                        ? p -> next.set(
                                p, (now.at(p, -1, 1) + now.at(p, 1, 0) + now.at(p, 1, -1)) / 3 - before.at(p) / 9)
                        : p -> next.set(
                                p, (now.at(p, -1, 1, 0) + now.at(p, 1, -1, 1) + now.at(p, 0, 0, -1)) / 3 + p.i());
                for (int step = 0; step < (repeats ? 1 : 13); step++) {
                    loop.repeat(repeats ? 13 : 1, body);
                }
                results.addAll(List.of(now, before, next));
            }
            for (int n = 0; n < 3; n++) {
                DoubleGrid expected = results.get(n);
                DoubleGrid found = results.get(n + 3);
                assertThat(expected.dot(expected)).isPositive();
                found.axpy(-1, expected);
                assertThat(found.dot(found)).isZero();
            }
        });
    }

    /** Rows this long start at a cache line, and so each box starts somewhere else within a vector. */
    @Test
    void aCompiledLoopTouchesNothingBesideItsBox() {
        run(1, "always", shmem -> {
            FloatGrid in = FloatGrid.builder(shmem, 3, 700).build();
            FloatGrid narrow = in.like();
            DoubleGrid wide = DoubleGrid.builder(shmem, 3, 700).build();
            in.fill((_, j) -> j);
            for (int from = 0; from < 17; from++) {
                narrow.fill((_, _) -> -1);
                wide.fill((_, _) -> -1);
                PointLoop box = in.points().within(new int[] {0, from}, new int[] {3, 690 - 2 * from});
                box.forEach(p -> narrow.set(p, narrow.at(p) + in.at(p) + 1));
                double total = box.sum(p -> {
                    wide.set(p, wide.at(p) + in.at(p) + 1);
                    return p.j();
                });
                double expected = 3 * IntStream.range(from, 690 - 2 * from).sum();
                assertThat(List.of(total, narrow.sum(), wide.sum()))
                        .containsExactly(expected, expected - 3 * (10 + 3 * from), expected - 3 * (10 + 3 * from));
                assertThat(List.of((double) narrow.getLocal(1, -1), wide.getLocal(1, -1)))
                        .containsOnly(0.0);
            }
        });
    }

    private static boolean[] periodicInFirst(int[] shape) {
        boolean[] periodic = new boolean[shape.length];
        periodic[0] = true;
        return periodic;
    }

    @ParameterizedTest
    @ValueSource(strings = {"never", "always"})
    void aBrokenRuleIsNamedWithItsPlace(String mode) {
        run(1, mode, shmem -> {
            DoubleGrid u = numbered(shmem, 4, 6);
            DoubleGrid v = u.like();
            DoubleGrid other = numbered(shmem, 6, 4);
            DoubleGrid odd =
                    DoubleGrid.builder(shmem, 4, 5).periodic(false, true).build();
            PointLoop loop = u.points().withHalos(u);
            breaksRule(loop, p -> u.set(p, 1))
                    .hasMessageMatching(
                            "at point \\(0, 0\\), the body of a point loop \\(PointLoopTest.java:\\d+\\) sets grid 1 .*withHalos.*");
            breaksRule(loop, p -> v.set(p, p.j() == 4 ? v.at(p, 0, 1) : 0))
                    .hasMessageContainingAll("(0, 4)", "not in withHalos");
            breaksRule(loop, p -> v.set(p, u.at(p, 0, -2))).hasMessageContaining("halo(2)");
            breaksRule(loop, p -> u.at(p, Integer.MIN_VALUE, 0)).hasMessageContaining("beyond its halo");
            breaksRule(loop, p -> u.at(p, 0, 0, 0)).hasMessageContaining("3 offsets");
            breaksRule(loop, p -> v.set(p, p.k())).hasMessageContaining("k()");
            breaksRule(loop, other::at).hasMessageContaining("other tiles");
            breaksRule(loop.colour(0), p -> u.set(p, u.at(p, 1, 1))).hasMessageContaining("own colour");
            breaksRule(odd.points().withHalos(odd).colour(1), p -> odd.set(p, odd.at(p, 0, 1)))
                    .hasMessageContaining("odd size");
            other.free();
            breaksRule(loop, other::at).hasMessageContaining("freed");

            // A rule counts only where a point reaches it.
            loop.forEach(p -> v.set(p, p.i() > 9 ? v.at(p, 1, 0) + u.at(p, 5, 5) + other.at(p) : v.at(p, 0, 0) + 1));
            loop.colour(0).forEach(p -> v.set(p, u.at(p, 1, 1)));
            assertThat(u.sum()).isEqualTo(3660);
        });
    }

    @ShmemTest(pes = 1, spml = "shm")
    void aBodyReachesGridsOnlyThroughItsPoint(Shmem shmem) {
        DoubleGrid u = numbered(shmem, 2, 2);
        DoubleGrid v = u.like();
        breaksRule(u.points(), _ -> v.getLocal(0, 0)).hasMessageContaining("getLocal");
        breaksRule(u.points(), _ -> v.setLocal(0, 0, 1)).hasMessageContaining("setLocal");
        breaksRule(u.points(), _ -> v.values()).hasMessageContaining("values()");
        breaksRule(u.points(), _ -> shmem.barrierAll()).hasMessageContaining("collective");
        breaksRule(u.points(), _ -> u.points().forEach(_ -> {})).hasMessageContaining("another point loop");

        List<GridPoint> kept = new ArrayList<>();
        u.points().forEach(kept::add);
        assertThat(kept).hasSize(4);
        assertThatThrownBy(() -> u.at(kept.getFirst())).hasMessageContaining("valid only while");
    }

    @ParameterizedTest
    @ValueSource(strings = {"never", "always"})
    void aBodysExceptionShowsItsLineAndSwapsNothing(String mode) {
        run(3, mode, shmem -> {
            DoubleGrid u = numbered(shmem, 9, 4);
            DoubleGrid v = u.like();
            PointLoop loop = u.points().withHalos(u).swapping(u, v);
            double before = u.sum();
            int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
            PointLoop.Formula dividing = p -> u.at(p, 1, 0) + 1 % (p.i() == 8 ? 0 : 2);
            AbstractThrowableAssert<?, ?> thrown = assertThatThrownBy(() -> loop.max(dividing));
            if (u.owns(8, 0)) {
                thrown.isInstanceOf(ArithmeticException.class)
                        .satisfies(e ->
                                assertThat(e.getStackTrace()[0].getLineNumber()).isEqualTo(line));
            } else {
                thrown.isInstanceOf(ShmemException.class).hasMessageContainingAll("PE 2", "ArithmeticException");
            }
            assertThat(u.sum()).isEqualTo(before);
            assertThat(loop.sum(p -> u.at(p, 0, 0))).isEqualTo(before);
        });
    }

    @Test
    void withAlwaysABodyThatCannotBeCompiledSaysWhereAndWhy() {
        run(1, "always", shmem -> {
            DoubleGrid u = numbered(shmem, 2, 2);
            List<Double> seen = new ArrayList<>();
            double[] total = {0};
            breaksRule(u.points(), p -> seen.add(u.at(p)))
                    .hasMessageMatching("loops_compile is always, but the loop at PointLoopTest.java:\\d+ cannot .*");
            breaksRule(u.points(), p -> total[0] += u.at(p))
                    .hasMessageContainingAll("writes to an array", "sum, min or max");
            breaksRule(u.points(), p -> u.set(p, Math.random())).hasMessageContaining("Math.random");
            assertThat(seen).isEmpty();
        });
    }

    @ShmemTest(pes = 3)
    void aLoopMakesTheHalosOfWhatItSetsStale(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 12, 4).periodic(true, true).build();
        u.exchangeHalos();
        u.points().withHalos(u).colour(0).forEach(p -> u.set(p, 1));
        assertThatThrownBy(() -> u.getLocal(u.start(0) - 1, 0)).hasMessageContaining("stale");
    }

    @ShmemTest(pes = 3)
    void differentLoopsAreAMismatchInTheProgramsTerms(Shmem shmem) {
        DoubleGrid u = numbered(shmem, 9, 4);
        assertThatThrownBy(() -> {
                    if (shmem.myPe() == 0) {
                        u.points().withHalos(u).forEach(_ -> {});
                    }
                    u.points().sum(u::at);
                })
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll("points().withHalos(grid 1", "points().sum(formula)");
    }

    @Test
    void anInterruptedRunGoesOnWhereItStopped() {
        CountDownLatch interrupted = new CountDownLatch(1);
        Shmem.builder().pes(2).run(shmem -> {
            DoubleGrid u = numbered(shmem, 10, 4);
            DoubleGrid visits = u.like();
            PointLoop.Formula counting = p -> {
                visits.set(p, visits.at(p) + 1);
                return 1;
            };
            PointLoop loop = u.points().withHalos(u);
            if (shmem.myPe() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> loop.sum(counting)).hasMessageContaining("interrupted");
                assertThat(Thread.interrupted()).isTrue();
                interrupted.countDown();
            }
            interrupted.await();
            assertThat(loop.sum(counting)).isEqualTo(40);
            assertThat(List.of(visits.min(), visits.max())).containsOnly(1.0);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void compiledStencilsAndCombineGiveThePlainBits(int dimensions) {
        List<List<Double>> sums = new ArrayList<>();
        for (String mode : List.of("never", "always")) {
            run(3, mode, shmem -> {
                int[] shape = dimensions == 2 ? new int[] {7, 21} : new int[] {4, 3, 21};
                double[][] weights = {{.1, 0, -3}, {0, .7, .2}, {1e-3, 5, 0}};
                Stencil stencil = dimensions == 2
                        ? Stencil.of(weights)
                        : Stencil.of(new double[][][] {weights, weights, new double[3][3]});
                LoopFields s = new LoopFields(shmem, shape);
                s.a.fillPoints(dimensions, (i, j, k) -> Math.sin(i + 3 * j + 7 * k));
                s.f.fillPoints(dimensions, (i, j, k) -> Math.cos(i + 3 * j + 7 * k));
                s.a.apply(stencil, s.y);
                s.a.applyAdd(stencil, s.y);
                s.f.apply(stencil, s.g);
                s.f.applyAdd(stencil, s.g);
                s.y.combine(s.a, (mine, other) -> mine > other ? mine / 3 : other);
                s.g.combine(s.f, Math::hypot);
                List<Double> own = List.of(s.y.dot(s.a), s.g.dot(s.f));
                if (shmem.myPe() == 0) {
                    sums.add(own);
                }
            });
        }
        assertThat(sums.getLast()).isEqualTo(sums.getFirst()).doesNotContain(0.0);
    }
}
