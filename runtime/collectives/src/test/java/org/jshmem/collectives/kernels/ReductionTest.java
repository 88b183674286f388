package org.jshmem.collectives.kernels;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.stream.Stream;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.spml.WordAccess;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ReductionTest {
    private static final int BYTES = Accumulator.LONG_BLOCK_BYTES + 200;
    private static final double[] ODD_REALS = {0.0, -0.0, Double.NaN, Double.NEGATIVE_INFINITY, 1.5, -3e30};

    static Stream<Arguments> pairs() {
        return Stream.of(ElementType.values())
                .flatMap(type -> Stream.of(ReduceOperator.values())
                        .filter(op -> !isReal(type) || op.compareTo(ReduceOperator.AND) < 0)
                        .map(op -> Arguments.of(type, op)));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void combinesAsJavaDoesAndHasAnIdentity(ElementType type, ReduceOperator op) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment heap = arena.allocate(4L * BYTES, 8);
            int width = type.bytes();
            Random random = new Random(1);
            for (long at = 0; at < 2 * BYTES; at += width) {
                double real =
                        random.nextBoolean() ? random.nextGaussian() : ODD_REALS[random.nextInt(ODD_REALS.length)];
                WordAccess.store(heap, at, width, isReal(type) ? bits(type, real) : random.nextLong());
            }
            CurrentReduction reduction = new CurrentReduction();
            reduction.select(type, op);
            reduction.fillIdentity(heap, 3 * BYTES, BYTES);
            reduction.combine(heap, 3 * BYTES, 3 * BYTES, 0, BYTES, true);
            // Short runs have a path of their own, so the runs grow from one element to the whole rest.
            long done = 0;
            for (int elements = 1; elements <= 20; done += (long) width * elements++) {
                reduction.combine(heap, 2 * BYTES + done, done, BYTES + done, (long) width * elements, true);
            }
            reduction.combine(heap, 2 * BYTES + done, done, BYTES + done, BYTES - done, true);

            for (long at = 0; at < BYTES; at += width) {
                long a = WordAccess.load(heap, at, width);
                long expected = apply(type, op, a, WordAccess.load(heap, BYTES + at, width));
                assertThat(WordAccess.load(heap, 2 * BYTES + at, width))
                        .isEqualTo((expected << (-8 * width)) >> (-8 * width));
                boolean minusZero = isReal(type) && a == bits(type, -0.0) && op == ReduceOperator.SUM;
                assertThat(WordAccess.load(heap, 3 * BYTES + at, width)).isEqualTo(minusZero ? 0 : a);
            }
        }
    }

    private static long apply(ElementType type, ReduceOperator op, long a, long b) {
        double x = real(type, a);
        double y = real(type, b);
        return switch (op) {
            case SUM -> isReal(type) ? bits(type, x + y) : a + b;
            case PROD -> isReal(type) ? bits(type, x * y) : a * b;
            case MIN -> isReal(type) ? bits(type, Math.min(x, y)) : Math.min(a, b);
            case MAX -> isReal(type) ? bits(type, Math.max(x, y)) : Math.max(a, b);
            case AND -> a & b;
            case OR -> a | b;
            case XOR -> a ^ b;
            case MIN_UNSIGNED -> Long.compareUnsigned(a, b) < 0 ? a : b;
            case MAX_UNSIGNED -> Long.compareUnsigned(a, b) > 0 ? a : b;
        };
    }

    private static boolean isReal(ElementType type) {
        return type == ElementType.FLOAT || type == ElementType.DOUBLE;
    }

    private static double real(ElementType type, long bits) {
        return type == ElementType.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    }

    private static long bits(ElementType type, double value) {
        return type == ElementType.FLOAT ? Float.floatToIntBits((float) value) : Double.doubleToLongBits(value);
    }
}
