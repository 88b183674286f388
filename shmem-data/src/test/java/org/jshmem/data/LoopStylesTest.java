package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bodies in the styles in which people write simulations are compiled, and give the plain body's bits. */
class LoopStylesTest {
    private static final int[] CX = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    private static final int[] CY = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    private static final int[] OPPOSITE = {0, 3, 4, 1, 2, 7, 8, 5, 6};
    private static final double[] WEIGHT = {4 / 9., 1 / 9., 1 / 9., 1 / 9., 1 / 9., 1 / 36., 1 / 36., 1 / 36., 1 / 36.};

    enum Compass {
        NORTH(-1, 0),
        SOUTH(1, 0),
        WEST(0, -1),
        EAST(0, 1);

        final int di;
        final int dj;

        Compass(int di, int dj) {
            this.di = di;
            this.dj = dj;
        }
    }

    sealed interface Forcing {}

    record SteadyForcing(double strength) implements Forcing {}

    record RampForcing(double start, double slope) implements Forcing {}

    record ReactionRates(double feed, double kill) {}

    static class MaxwellSolver {
        private final LoopFields fields;
        private double courant = 0.5;

        MaxwellSolver(LoopFields fields) {
            this.fields = fields;
        }

        class ElectricUpdate {
            PointLoop.Formula formula() {
                return p -> keep(fields, p, fields.x.at(p) + courant * curl(p));
            }
        }

        double curl(GridPoint p) {
            return fields.a.at(p) - fields.a.at(p, -1, 0) - fields.b.at(p) + fields.b.at(p, 0, -1);
        }
    }

    @ParameterizedTest
    @MethodSource("styles")
    void isCompiled(Function<LoopFields, PointLoop.Formula> style) {
        assertThat(LoopOracle.check("the formula", 1, new int[] {5, 19}, style)).isZero();
    }

    static Stream<Named<Function<LoopFields, PointLoop.Formula>>> styles() {
        return Stream.of(
                Named.of("lattice Boltzmann", LoopStylesTest::latticeBoltzmann),
                Named.of("reaction and diffusion", LoopStylesTest::reactionAndDiffusion),
                Named.of("the Game of Life", LoopStylesTest::life),
                Named.of("WENO", s -> p -> keep(s, p, weno(s.b, p, 1) - weno(s.b, p, -1))),
                Named.of("an inner class", s -> new MaxwellSolver(s).new ElectricUpdate().formula()),
                Named.of("an enum's values", LoopStylesTest::enumValues),
                Named.of("a table of enums", LoopStylesTest::tableOfEnums),
                Named.of("lists", LoopStylesTest::lists),
                Named.of("patterns", LoopStylesTest::patterns),
                Named.of("a scheme's name", LoopStylesTest::namedScheme),
                Named.of("computed offsets", LoopStylesTest::computedOffsets),
                Named.of("a grid for each row", s -> p -> keep(s, p, (p.i() < 2 ? s.a : s.b).at(p, 1, 0))),
                Named.of("do and while", LoopStylesTest::doWhile));
    }

    private static double keep(LoopFields s, GridPoint p, double value) {
        s.x.set(p, value);
        return Double.isFinite(value) ? value : 0;
    }

    private static PointLoop.Formula latticeBoltzmann(LoopFields s) {
        DoubleGrid[] from = {s.a, s.b, s.a, s.b, s.b, s.a, s.a, s.b, s.a};
        DoubleGrid[] to = {s.x, s.y, s.x, s.y, s.x, s.y, s.x, s.y, s.alias};
        return p -> {
            double[] f = new double[from.length];
            double density = 0;
            double ux = 0;
            double uy = 0;
            for (int q = 0; q < f.length; q++) {
                f[q] = from[q].at(p, -CX[q], -CY[q]);
                density += f[q];
                ux += CX[q] * f[q];
                uy += CY[q] * f[q];
            }
            double[] before = f.clone();
            for (int q = 0; q < f.length; q++) {
                double along = 3 * (CX[q] * ux + CY[q] * uy) / density;
                f[q] += s.number * (WEIGHT[q] * density * (1 + along + along * along / 2) - f[q]);
                to[q].set(p, to[q].at(p) + (s.flags[p.j()] ? before[OPPOSITE[q]] : f[q]));
            }
            return 0;
        };
    }

    private static double laplacian(DoubleGrid u, GridPoint p) {
        return u.at(p, -1, 0) + u.at(p, 1, 0) + u.at(p, 0, -1) + u.at(p, 0, 1) - 4 * u.at(p);
    }

    private static PointLoop.Formula reactionAndDiffusion(LoopFields s) {
        ReactionRates rates = new ReactionRates(s.number, 0.06);
        return p -> {
            double reaction = s.a.at(p) * Math.pow(s.b.at(p), 2);
            s.y.set(p, Math.clamp(laplacian(s.b, p) + reaction - (rates.feed() + rates.kill()) * s.b.at(p), 0, 1));
            return keep(s, p, laplacian(s.a, p) - reaction + rates.feed() * (1 - s.a.at(p)));
        };
    }

    private static PointLoop.Formula life(LoopFields s) {
        return p -> {
            int neighbours = 0;
            for (int di = -1; di <= 1; di++) {
                for (int dj = -1; dj <= 1; dj++) {
                    if ((di != 0 || dj != 0) && s.f.at(p, di, dj) > 1) {
                        neighbours++;
                    }
                }
            }
            return keep(s, p, neighbours == 3 || (neighbours == 2 && (int) s.f.at(p) == 1) ? 1 : 0);
        };
    }

    private static double squares(double... values) {
        double sum = 1e-6;
        for (double value : values) {
            sum += value * value;
        }
        return sum;
    }

    private static double weno(DoubleGrid u, GridPoint p, int side) {
        double[] v = new double[5];
        for (int n = 0; n < 5; n++) {
            v[n] = u.at(p, 0, side * (n - 2));
        }
        double left = 0.1 / squares(v[0] - 2 * v[1] + v[2], v[0] - 4 * v[1] + 3 * v[2]);
        double middle = 0.6 / squares(v[1] - 2 * v[2] + v[3], v[1] - v[3]);
        double right = 0.3 / squares(v[2] - 2 * v[3] + v[4], 3 * v[2] - 4 * v[3] + v[4]);
        return (left * (2 * v[0] - 7 * v[1] + 11 * v[2])
                        + middle * (5 * v[2] - v[1] + 2 * v[3])
                        + right * (2 * v[2] + 5 * v[3] - v[4]))
                / (6 * (left + middle + right));
    }

    private static PointLoop.Formula enumValues(LoopFields s) {
        return p -> {
            Compass lowest = Compass.NORTH;
            for (Compass way : Compass.values()) {
                if (s.a.at(p, way.di, way.dj) < s.a.at(p, lowest.di, lowest.dj)) {
                    lowest = way;
                }
            }
            return keep(
                    s,
                    p,
                    switch (lowest) {
                        case NORTH, SOUTH -> s.b.at(p, lowest.di, 0);
                        default -> lowest.equals(Compass.WEST) ? 1 : 2;
                    });
        };
    }

    private static PointLoop.Formula tableOfEnums(LoopFields s) {
        Compass[][] winds = new Compass[80][80];
        for (int n = 0; n < 80 * 80; n++) {
            winds[n / 80][n % 80] = Compass.values()[Math.floorMod((int) s.table[n / 80][n % 80], 4)];
        }
        return p -> {
            Compass wind = winds[p.i()][p.j()];
            return keep(s, p, wind == Compass.EAST ? 0 : s.a.at(p, wind.di, wind.dj));
        };
    }

    private static PointLoop.Formula lists(LoopFields s) {
        List<DoubleGrid> species = s.flag ? List.of(s.a, s.b, s.a) : List.of(s.b);
        List<ReactionRates> rates = new ArrayList<>();
        for (double value : s.doubles) {
            rates.add(new ReactionRates(value, 1));
        }
        return p -> {
            double total = rates.get(p.j()).feed();
            for (DoubleGrid one : species) {
                total += laplacian(one, p);
            }
            for (ReactionRates rate : rates) {
                total += rate.kill() * s.a.at(p);
            }
            return keep(s, p, total);
        };
    }

    private static double force(Forcing forcing, double x) {
        if (forcing instanceof RampForcing(double start, double slope)) {
            return start + slope * x;
        }
        return forcing instanceof SteadyForcing steady ? steady.strength() : 0;
    }

    private static PointLoop.Formula patterns(LoopFields s) {
        Forcing forcing = s.flag ? new SteadyForcing(s.number) : new RampForcing(1, s.number);
        Forcing[] byColumn = {forcing, new SteadyForcing(2), new RampForcing(3, 4)};
        return p -> keep(s, p, force(forcing, s.a.at(p)) + force(byColumn[p.j() % 3], s.b.at(p)));
    }

    private static PointLoop.Formula namedScheme(LoopFields s) {
        String scheme = s.flag ? "upwind" : "central";
        return p -> keep(
                s,
                p,
                switch (scheme) {
                    case "upwind" -> s.a.at(p) - s.a.at(p, -1, 0);
                    default -> scheme.equals("central") ? s.a.at(p, 1, 0) - s.a.at(p, -1, 0) : 0;
                });
    }

    private static PointLoop.Formula computedOffsets(LoopFields s) {
        return p -> keep(s, p, s.a.at(p, -(int) Math.signum(s.f.at(p)), 0) + s.a.at(p, p.i() % 2, p.j() % 5 - 2));
    }

    private static PointLoop.Formula doWhile(LoopFields s) {
        return p -> {
            double v = Math.abs(s.a.at(p));
            int halvings = 0;
            do {
                v /= 2;
            } while (++halvings < 60 && v > 0.01);
            return keep(s, p, v + halvings);
        };
    }
}
