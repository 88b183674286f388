package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Everything that a body may be written with is compiled, and gives the plain body's bits. */
class LoopConstructsTest {
    private static final int[] SHAPE = {5, 19};
    private static final float[] WEIGHTS = {-2.5f, 1.3f, -0.08f};
    private static double gravity = 9.81;

    record Flux(double mass, double momentum) {
        Flux plus(Flux other) {
            return new Flux(mass + other.mass, momentum + other.momentum);
        }
    }

    record Pair(Flux left, float weight) {
        Pair {
            if (weight < -1e30f && weight > Float.NEGATIVE_INFINITY) {
                throw new IllegalArgumentException("weight " + weight);
            }
        }
    }

    enum Scheme {
        UPWIND,
        CENTRAL
    }

    interface Law extends DoubleUnaryOperator, Serializable {}

    static class Gas {
        double gamma = 1.4;

        double pressure(double energy) {
            return (gamma - 1) * energy;
        }
    }

    private static void same(Function<LoopFields, PointLoop.Formula> formula) {
        assertThat(LoopOracle.check("the formula", 1, SHAPE, formula)).isZero();
    }

    /** Also keeps the value at each point, since a NaN would hide the others in a sum. */
    private static double keep(LoopFields s, GridPoint p, double value) {
        s.x.set(p, value);
        return Double.isFinite(value) ? value : 0;
    }

    private static double minmod(double a, double b) {
        if (a * b <= 0) {
            return 0;
        }
        return Math.abs(a) < Math.abs(b) ? a : b;
    }

    private double scaled(double value) {
        return value * gravity;
    }

    private static Flux flux(double h, double q) {
        if (h > 0) {
            return new Flux(q, q * q / h);
        }
        return new Flux(0, -h);
    }

    private static double[] waves(double left, double right) {
        return left > right ? new double[] {left, right} : new double[] {right, left * 2};
    }

    private static double newton(double a) {
        if (!(a > 0 && a < 1e9)) {
            throw new IllegalArgumentException("no root of " + a);
        }
        double root = a;
        while (Math.abs(root * root - a) > 1e-12 * a) {
            root = (root + a / root) / 2;
        }
        return root;
    }

    private static int gcd(int a, int b) {
        return b == 0 ? a : gcd(b, a % b);
    }

    private static double series(double x, int terms) {
        double[] powers = new double[terms];
        double sum = 0;
        for (int n = 0; n < terms; n++) {
            powers[n] = n == 0 ? 1 : powers[n - 1] * x;
            sum += powers[n];
        }
        return sum;
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }

    @Test
    void arithmeticAndConversionsOfAllFourTypes() {
        same(s -> p -> {
            int n = (int) (s.a.at(p) * 1000);
            long m = (long) (s.b.at(p) * 1e15) + n;
            float h = s.f.at(p) * n - (float) m / 3 + (float) s.a.at(p, 1, 0) % 2;
            s.g.set(p, -h / 4);
            s.y.set(p, (double) (m * 31 / 7 + m % 5 + (m >>> n) + (m << 3) - (m >> 60) + (~m ^ 12) + (long) h));
            return keep(
                    s,
                    p,
                    n / 7 + n % -3 + n / -1 + (n >>> 3) + (n << p.j()) + (byte) n + (char) n + (short) -n + (int) m);
        });
    }

    @Test
    void branchesAndEarlyReturns() {
        same(s -> p -> {
            double v = s.a.at(p);
            boolean high = v > 1 || !(s.b.at(p) <= 0 && s.f.at(p) != 0);
            if (high && v >= s.number) {
                s.y.set(p, 1);
            } else if (v < -2 || v == 0) {
                return keep(s, p, -v);
            }
            s.g.set(p, high ^ s.flag ? s.g.at(p) : (int) v > 1 ? 2 : (long) v <= -1 ? 3 : 4);
            return keep(s, p, minmod(v - s.a.at(p, 0, -1), s.a.at(p, 0, 2) - v) + s.y.at(p));
        });
    }

    @Test
    void switches() {
        Scheme scheme = Scheme.CENTRAL;
        same(s -> p -> {
            double v =
                    switch (scheme) {
                        case UPWIND -> s.a.at(p, -1, 0);
                        case CENTRAL -> s.a.at(p, 1, 0);
                    };
            return keep(
                    s,
                    p,
                    switch (p.j() % 5) {
                        case 0, 3 -> v;
                        case 1 -> -v;
                        case 1000 -> throw new IllegalArgumentException();
                        default -> 7;
                    });
        });
    }

    @Test
    void theFunctionsOfMath() {
        same(s -> p -> {
            double v = s.a.at(p);
            float h = s.f.at(p);
            int n = (int) v;
            s.g.set(
                    p,
                    Math.fma(h, 0.1f, Math.max(Math.abs(h), Math.signum(h)))
                            + Math.copySign(2f, Math.min(h, 5) + 0 * 1));
            s.y.set(p, Math.max(n, -1) + Math.abs(n) + (double) Math.min(Math.abs((long) n), 2L) + Math.pow(v, 2));
            return keep(s, p, Math.fma(Math.sqrt(v), Math.signum(v), Math.min(v, 0.0)) + StrictMath.copySign(1, v));
        });
    }

    @Test
    void coordinatesInTwoAndThreeDimensions() {
        same(s -> p -> keep(s, p, 100 * p.i() + p.j() + (p.i() == s.a.size(0) - 1 ? 0.5 : 0)));
        LoopOracle.check(
                "three dimensions",
                3,
                new int[] {4, 3, 21},
                s -> p ->
                        keep(s, p, s.a.at(p, 1, -2, 1) * p.i() + s.f.at(p, 0, 0, -1) * p.j() - s.table[p.j()][p.k()]));
    }

    @Test
    void capturedVariablesFieldsAndElements() {
        Gas gas = new Gas();
        Double boxed = 2.5;
        same(s -> {
            double local = s.number * 2;
            List<DoubleGrid> grids = List.of(s.a, s.b);
            return p -> {
                s.y.set(
                        p,
                        s.doubles[p.j()]
                                + s.floats[p.j() + 1]
                                + s.ints[p.i()]
                                + (double) s.longs[p.j()]
                                + s.ints[s.count]);
                s.g.set(p, s.table[p.i()][p.j()] - s.table[p.j()][p.i()] + (s.flags[p.j()] ? 1 : 2));
                double before = p.j() > 0 ? s.doubles[p.j() - 1] : s.doubles[3 * p.i() + p.j()];
                return keep(
                        s,
                        p,
                        gas.pressure(local)
                                + scaled(before)
                                + boxed * grids.get(1).at(p, s.flag ? 1 : -3, 0));
            };
        });
    }

    @Test
    void loopsWithFixedAndCapturedBounds() {
        same(s -> p -> {
            float sum = WEIGHTS[0] * s.f.at(p);
            for (int d = 1; d < WEIGHTS.length; d++) {
                sum += WEIGHTS[d] * (s.f.at(p, -d, 0) + s.f.at(p, 0, d));
            }
            s.g.set(p, sum);
            double v = s.a.at(p);
            double w = 1;
            for (int n = 0; n < s.count; n++) {
                double old = v;
                v = w * 0.5 + s.ints[n] * s.b.at(p, n % 3, 0);
                w = old;
                s.y.set(p, s.y.at(p) + n);
            }
            return keep(s, p, v + w);
        });
    }

    @Test
    void longAndNestedLoops() {
        same(s -> p -> {
            double[] totals = new double[2];
            Flux state = new Flux(s.a.at(p), 1);
            outer:
            for (int n = 0; n < 50; n++) {
                for (int m = 0; m < 35 + s.count; m++) {
                    if (m == 3 && s.b.at(p) > 2) {
                        continue outer;
                    }
                    totals[m % 2] += state.momentum();
                }
                if (totals[0] > 2000 && s.a.at(p) > 0) {
                    return keep(s, p, -n);
                }
                state = state.plus(flux(s.f.at(p), 0.25));
            }
            return keep(s, p, totals[0] - totals[1] / 2 + state.mass());
        });
    }

    @Test
    void aLoopThatEachPointLeavesInItsOwnRound() {
        same(s -> p -> {
            double re = 0;
            double im = 0;
            int rounds = 0;
            while (rounds < 100 && re * re + im * im < 4) {
                double next = re * re - im * im + s.a.at(p) / 3;
                im = 2 * re * im + s.b.at(p) / 3;
                re = next;
                rounds++;
            }
            return keep(s, p, rounds + re);
        });
    }

    @Test
    void smallRecordsAndArrays() {
        same(s -> p -> {
            Pair pair = new Pair(flux(s.a.at(p), s.b.at(p)).plus(flux(s.a.at(p, 1, 1), 2)), s.f.at(p));
            double[] speeds = waves(pair.left().mass(), pair.weight());
            speeds[p.j() & 1] *= 3;
            double[][] matrix = new double[2][WEIGHTS.length];
            matrix[1][2] = speeds[0];
            for (DoubleGrid grid : new DoubleGrid[] {s.a, s.b}) {
                matrix[0][0] += grid.at(p, 0, 1);
            }
            return keep(
                    s, p, matrix[1][2] - speeds[1] + matrix[0][0] + pair.left().momentum());
        });
    }

    @Test
    void callsForEachPointAreMadeOnlyWhereAPointReachesThem() {
        same(s -> p -> {
            double v = s.a.at(p);
            s.y.set(p, v > 0.01 && v < 100 ? newton(v) : StrictMath.exp(v) + StrictMath.sin(p.i()) + Math.floor(v));
            s.g.set(p, gcd(p.j() + 12, p.i() + 4) + (p.j() == 0 ? 0 : Math.floorMod(100, p.j())));
            return keep(s, p, series(v, p.j() + 1) + (p.j() != 3 ? 10 / (p.j() - 3) : 0));
        });
    }

    @Test
    void chosenGridsAndOffsets() {
        same(s -> {
            DoubleGrid absent = s.flag ? s.b : null;
            return p -> {
                int upwind = s.f.at(p) > 0 ? -1 : 1;
                (s.a.at(p) > 0 ? s.x : s.y).set(p, s.a.at(p, upwind, 0) - s.b.at(p, 0, -2 * upwind));
                s.alias.set(p, s.alias.at(p) + (s.flag ? absent.at(p) : 1));
                s.g.set(p, s.x.at(p) - s.y.at(p, 0, 0));
                return 1;
            };
        });
    }

    @Test
    void methodReferencesClassesAndSerializableFunctions() {
        Law square = v -> v * v;
        Law root = Math::sqrt;
        same(s -> p -> keep(s, p, square.applyAsDouble(s.a.at(p)) + root.applyAsDouble(s.b.at(p))));
        same(s -> s.f::at);
        same(s -> new PointLoop.Formula() {
            @Override
            public double at(GridPoint p) {
                assert p.j() >= 0;
                require(p.i() < 99, "row " + p.i());
                return keep(s, p, scaled(s.a.at(p)));
            }
        });
    }

    @Test
    void aBodyOfManyStages() {
        same(s -> p -> {
            double[] state = new double[12];
            for (int round = 0; round < 4; round++) {
                for (int n = 0; n < state.length; n++) {
                    double near = s.a.at(p, n % 5 - 2, round - 2);
                    state[n] = minmod(near, state[(n + 5) % 12] + n) * s.doubles[n] + (near > state[n] ? s.f.at(p) : 1);
                }
            }
            s.y.set(p, s.y.at(p) + state[3]);
            return keep(s, p, state[0] + state[7] * state[11]);
        });
    }

    @Test
    void bothPathsThrowWhereAPointThrows() {
        List<Function<LoopFields, PointLoop.Formula>> throwing = List.of(
                s -> p -> {
                    int _ = 1 / (p.j() - 17);
                    return 0;
                },
                s -> p -> s.doubles[p.j() - 1],
                s -> p -> s.ints[p.i() + 76],
                s -> p -> newton(p.j() - 3),
                s -> p -> (double) (5L % p.j()),
                s -> p -> Math.toIntExact(p.j() * 1_000_000_000L),
                s -> p -> new double[] {1, 2}[p.j()]);
        for (Function<LoopFields, PointLoop.Formula> formula : throwing) {
            assertThat(LoopOracle.check("formula " + throwing.indexOf(formula), 2, SHAPE, formula))
                    .isEqualTo(3);
        }
    }

    @Test
    void aCaughtExceptionIsThePlainBodysBusiness() {
        LoopOracle.check(
                "try",
                1,
                SHAPE,
                LoopFields::loop,
                s -> p -> {
                    try {
                        int quotient = 100 / (p.j() - 4);
                        return keep(s, p, quotient);
                    } catch (ArithmeticException e) {
                        return keep(s, p, -1);
                    }
                },
                false);
    }

    @Test
    void coloursBoxesAndSwaps() {
        for (int pes : new int[] {1, 2, 3, 5, 7, 12}) {
            LoopOracle.check(
                    "a sweep",
                    pes,
                    new int[] {9, 23},
                    s -> s.x.points()
                            .withHalos(s.x)
                            .colour(s.flag ? 1 : 0)
                            .within(new int[] {1, -5}, new int[] {99, 20})
                            .swapping(s.g, s.f),
                    s -> p -> keep(s, p, s.x.at(p) + s.x.at(p, -1, 0) + s.x.at(p, 1, 2) - s.x.at(p, 0, -1)),
                    true);
        }
    }
}
