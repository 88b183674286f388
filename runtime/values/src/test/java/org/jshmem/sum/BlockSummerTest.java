package org.jshmem.sum;

import static java.lang.Double.MAX_VALUE;
import static java.lang.Double.MIN_VALUE;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Holds the plain and the vector kernel to the bits that BigDecimal gives. */
class BlockSummerTest {
    private static void assertSum(double expected, Consumer<BlockSummer> adds) {
        for (SumKernel kernel : List.of(new PlainSumKernel(), new VectorSumKernel(new PlainSumKernel()))) {
            BlockSummer summer = new BlockSummer(kernel);
            for (int use = 0; use < 2; use++) {
                summer.clear();
                adds.accept(summer);
                FixedPointSum total = new FixedPointSum();
                summer.addTo(total);
                assertEquals(expected, total.round(), kernel.getClass().getSimpleName());
            }
        }
    }

    /** Adds the values alone, and then spread among enough zeros to reach the kernels. */
    private static void assertSumOf(double expected, double... values) {
        assertSum(expected, summer -> summer.add(values, 0, null, 0, values.length));
        for (int gap : new int[] {1, 1025}) {
            double[] spread = new double[values.length * gap + 1024];
            for (int i = 0; i < values.length; i++) {
                spread[i * gap] = values[i];
            }
            assertSum(expected, summer -> summer.add(spread, 0, null, 0, spread.length));
        }
    }

    private static double reference(double[] values) {
        return Arrays.stream(values)
                .mapToObj(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    /** Runs of values, each with its own size, spread of exponents and mix of signs. */
    private static double[] runs(Random random, int greatestExponent) {
        double[] values = new double[random.nextInt(3000)];
        for (int i = 0; i < values.length; ) {
            int top = random.nextBoolean() ? random.nextInt(-40, 40) : random.nextInt(-1074, greatestExponent + 1);
            int spread = new int[] {1, 10, 60, 75, 2000}[random.nextInt(5)];
            double negative = random.nextInt(3) / 2.0;
            for (int end = Math.min(values.length, i + random.nextInt(2500)); i < end; i++) {
                double sign = random.nextDouble() < negative ? -1 : 1;
                values[i] = sign * Math.scalb(random.nextDouble(1, 2), top - random.nextInt(spread));
            }
        }
        return values;
    }

    @Property(tries = 25, seed = "1")
    void anyCutOfAnyValuesGivesTheRoundedExactSum(@ForAll long seed) {
        Random random = new Random(seed);
        double[] values = runs(random, 1023);
        int first = random.nextInt(values.length + 1);
        int second = random.nextInt(first, values.length + 1);
        assertSum(reference(values), summer -> {
            BlockSummer other = new BlockSummer();
            other.add(values, first, null, 0, second - first);
            summer.add(values, second, null, 0, values.length - second);
            summer.add(other);
            Arrays.stream(values, 0, first).forEach(summer::add);
        });
    }

    @Property(tries = 60, seed = "2")
    void notOneLowBitIsLost(@ForAll long seed) {
        double[] values = runs(new Random(seed), 1023);
        assertSum(MIN_VALUE, summer -> {
            summer.add(values, 0, null, 0, values.length);
            summer.add(MIN_VALUE);
            // So few values at a time never reach a kernel.
            for (int from = 0; from < values.length; from += 100) {
                BlockSummer few = new BlockSummer();
                Arrays.stream(values).skip(from).limit(100).forEach(value -> few.add(-value));
                summer.add(few);
            }
        });
    }

    @Property(tries = 12, seed = "3")
    void productsAreRoundedAndThenAddedExactly(@ForAll long seed) {
        double[] x = runs(new Random(seed), 500);
        double[] products = new double[Math.max(0, x.length - 3)];
        Arrays.setAll(products, i -> x[i + 3] * x[i + 1]);
        assertSum(reference(products), summer -> summer.add(x, 3, x, 1, products.length));
    }

    @Property(tries = 400, seed = "4")
    void tiesGoToEvenUnlessAnyLowerBitIsSet(@ForAll long seed) {
        Random random = new Random(seed);
        double value = Math.scalb(random.nextDouble(-2, 2), random.nextInt(-1074, 1024));
        double nudge = Math.scalb(Math.ulp(value) * random.nextInt(-1, 2), -random.nextInt(2, 200));
        double[] values = {value, Math.ulp(value) / 2, nudge};
        assertSum(reference(values), summer -> summer.add(values, 0, null, 0, 3));
    }

    @Test
    void fullBucketsAndFullLevelsLoseNothing() {
        for (double value : new double[] {Math.nextDown(2.0), -Math.nextDown(Double.MIN_NORMAL), 0x1.fffffp-37 + 1}) {
            double[] values = new double[1 << 14];
            Arrays.fill(values, value);
            assertSum(value * values.length, summer -> summer.add(values, 0, null, 0, values.length));
        }
    }

    @Test
    void zerosInfinitiesAndOverflowFollowTheContract() {
        assertSumOf(0.0);
        assertSumOf(0.0, -0.0, -0.0);
        assertSumOf(0.0, -1.5, 1.5);
        assertSumOf(MAX_VALUE, MAX_VALUE, MAX_VALUE, -MAX_VALUE);
        assertSumOf(MAX_VALUE, MAX_VALUE, Math.ulp(MAX_VALUE) / 2, -MIN_VALUE);
        assertSumOf(POSITIVE_INFINITY, MAX_VALUE, Math.ulp(MAX_VALUE) / 2);
        assertSumOf(NEGATIVE_INFINITY, -MAX_VALUE, -MAX_VALUE);
        assertSumOf(NEGATIVE_INFINITY, MAX_VALUE, MAX_VALUE, NEGATIVE_INFINITY, MAX_VALUE, MAX_VALUE);
        assertSumOf(NaN, POSITIVE_INFINITY, 1, NEGATIVE_INFINITY);
        assertSumOf(NaN, POSITIVE_INFINITY, NaN);
        assertSumOf(NaN, 1, NaN, 1);
    }
}
