package org.jshmem;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

    @Test
    void threadsThatAddAtOnceLoseNothing() throws InterruptedException {
        ExactSum sum = new ExactSum();
        ExactSum one = new ExactSum();
        one.add(1);
        double[] twos = new double[100];
        Arrays.fill(twos, 2);
        for (int use = 0; use < 2; use++) {
            sum.clear();
            List<Thread> threads = new ArrayList<>();
            for (int thread = 0; thread < 3; thread++) {
                threads.add(Thread.ofPlatform().start(() -> {
                    for (int i = 0; i < 20_000; i++) {
                        sum.add(1);
                        sum.add(twos, 0, 100);
                        sum.addProducts(twos, 0, twos, 0, 50);
                        sum.add(one);
                    }
                }));
            }
            for (Thread thread : threads) {
                thread.join();
            }
            assertEquals(3 * 20_000 * 402, sum.value());
        }
    }
}
