package org.jshmem.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StencilKernelTest {
    @Test
    void theVectorKernelGivesThePlainOnesBitsInEveryForm() {
        Random random = new Random(1);
        RowBand source = new RowBand(random.doubles(900, -1, 1).toArray(), 200, 70);
        source.values[380] = Double.POSITIVE_INFINITY;
        source.values[400] = Double.MIN_VALUE;
        double[] partial = random.doubles(65).toArray();
        for (int form = 0; form < 4 * StencilKernel.MAX_TERMS; form++) {
            List<StencilPoint> points = Stream.generate(
                            () -> new StencilPoint(random.nextInt(-1, 2), random.nextInt(-1, 2), random.nextInt(-3, 4)))
                    .limit(form / 4 + 1)
                    .toList();
            double[] weights = random.doubles(StencilKernel.MAX_TERMS, -1, 1).toArray();
            StencilKernel plain = new StencilForm(points, (form & 1) != 0, (form & 2) != 0, false).kernel();
            StencilKernel vector = new StencilForm(points, (form & 1) != 0, (form & 2) != 0, true).kernel();
            for (int length : new int[] {16, 17, 23, 24, 65}) {
                for (source.onLine = 0; source.onLine < 8; source.onLine++) {
                    double[] expected = random.doubles(150).toArray();
                    double[] actual = expected.clone();
                    source.set(350, 2, length);
                    plain.apply(weights, source, partial, new RowBand(expected, 0, 75).set(3, 2, length));
                    vector.apply(weights, source, partial, new RowBand(actual, 0, 75).set(3, 2, length));
                    // A middle pass reads its partial sums where it writes them.
                    source.set(350, 1, length);
                    plain.apply(weights, source, expected, new RowBand(expected, 0, 0).set(0, 1, length));
                    vector.apply(weights, source, actual, new RowBand(actual, 0, 0).set(0, 1, length));
                    assertArrayEquals(expected, actual, length + " columns of " + points);
                }
            }
        }
    }
}
