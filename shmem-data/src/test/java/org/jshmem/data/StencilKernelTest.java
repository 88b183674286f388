package org.jshmem.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import org.junit.jupiter.api.Test;

class StencilKernelTest {
    @Test
    void theVectorKernelGivesThePlainOnesBitsInEveryForm() {
        Random random = new Random(1);
        double[] source = random.doubles(200, -1, 1).toArray();
        source[100] = Double.POSITIVE_INFINITY;
        source[60] = Double.MIN_VALUE;
        double[] partial = random.doubles(100).toArray();
        for (int form = 0; form < 4 * StencilKernel.MAX_TERMS; form++) {
            StencilKernel.Form kernels = new StencilKernel.Form(form / 4 + 1, (form & 1) != 0, (form & 2) != 0);
            double[] weights = random.doubles(StencilKernel.MAX_TERMS, -1, 1).toArray();
            int[] offsets = random.ints(StencilKernel.MAX_TERMS, -40, 40).toArray();
            double[] expected = random.doubles(100).toArray();
            double[] actual = expected.clone();
            int done = kernels.kernel(true).apply(weights, offsets, source, 50, partial, actual, 3, 1, 72);
            kernels.kernel(false).apply(weights, offsets, source, 50, partial, expected, 3, 1, done);
            assertTrue(done > 64 && done <= 72);
            assertArrayEquals(expected, actual, kernels.toString());
        }
    }
}
