package org.jshmem;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import org.junit.jupiter.api.Test;

class ExactSumTest {
    @Test
    void aSumCanBeReadAndAddedToItself() {
        ExactSum sum = new ExactSum();
        sum.add(new Random(5).doubles(5000, -1, 0).toArray(), 0, 5000);
        double once = sum.value();
        for (int doublings = 1; doublings < 1200; doublings++) {
            sum.add(sum);
            assertEquals(Math.scalb(once, doublings), sum.value());
        }
    }

    @Test
    void aBadRangeAddsNothing() {
        ExactSum sum = new ExactSum();
        double[] ones = {1, 1};
        assertThatThrownBy(() -> sum.add(ones, 1, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> sum.add(ones, 1, -1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> sum.addProducts(ones, 0, ones, 1, 2)).isInstanceOf(IndexOutOfBoundsException.class);
        assertEquals(0.0, sum.value());
    }
}
