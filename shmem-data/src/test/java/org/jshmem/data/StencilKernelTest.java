package org.jshmem.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StencilKernelTest {
    @Test
    void theVectorKernelGivesThePlainOnesBitsInEveryForm() {
        Random random = new Random(1);
        RowBand source = new RowBand(random.doubles(900, -1, 1).toArray(), 200, 70).set(350, 2, 65);
        source.values[380] = Double.POSITIVE_INFINITY;
        source.values[400] = Double.MIN_VALUE;
        double[] partial = random.doubles(65).toArray();
        for (int form = 0; form < 4 * StencilKernel.MAX_TERMS; form++) {
            List<StencilPoint> points = Stream.generate(
                            () -> new StencilPoint(random.nextInt(-1, 2), random.nextInt(-1, 2), random.nextInt(-3, 4)))
                    .limit(form / 4 + 1)
                    .toList();
            double[] weights = random.doubles(StencilKernel.MAX_TERMS, -1, 1).toArray();
            double[] expected = random.doubles(150).toArray();
            double[] actual = expected.clone();
            for (boolean vector : new boolean[] {false, true}) {
                StencilKernel kernel = new StencilForm(points, (form & 1) != 0, (form & 2) != 0, vector).kernel();
                RowBand dest = new RowBand(vector ? actual : expected, 0, 75).set(3, 2, 65);
                assertEquals(65, kernel.apply(weights, source, partial, dest, 1));
            }
            assertArrayEquals(expected, actual, points.toString());
        }
    }
}
