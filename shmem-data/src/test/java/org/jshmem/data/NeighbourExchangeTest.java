package org.jshmem.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Random;
import java.util.stream.IntStream;
import org.jshmem.Shmem;
import org.jshmem.internal.ExchangePlan;
import org.jshmem.internal.NeighbourExchange;
import org.jshmem.junit.ShmemTest;

class NeighbourExchangeTest {
    private static final int LENGTH = 50_000;

    /** Each PE sends only to the next, and the last to nobody, so the first could run far ahead of the others. */
    @ShmemTest(
            pes = {2, 5},
            spml = {"shm", "tcp", "mixed"})
    void scatteredElementsGoOneWayInMessagesThatGrowAndShrink(Shmem shmem) {
        int me = shmem.myPe();
        Random random = new Random(1);
        NeighbourExchange exchange = new NeighbourExchange(shmem.world());
        double[] source = new double[LENGTH];
        for (int round = 0; round < 40; round++) {
            int[] indices = IntStream.concat(
                            random.ints(random.nextInt(1 + round * round * 10), 0, LENGTH),
                            IntStream.range(5, 5 + round))
                    .toArray();
            ExchangePlan.Builder plan = new ExchangePlan.Builder();
            for (int n = 0; me + 1 < shmem.nPes() && n < indices.length; n++) {
                plan.send(me + 1, indices[n], 1);
            }
            if (me > 0) {
                plan.receive(me - 1, 0, indices.length);
            }
            for (int index : indices) {
                source[index] = value(me, round, index);
            }
            double[] dest = new double[indices.length];
            exchange.add(plan.build(), source, dest);
            try (exchange) {
                exchange.start("test", round, () -> "a test");
                exchange.finish();
            }
            for (int n = 0; me > 0 && n < indices.length; n++) {
                assertEquals(value(me - 1, round, indices[n]), dest[n]);
            }
        }
    }

    private static double value(int pe, int round, int index) {
        return (pe * 100.0 + round) * LENGTH + index;
    }
}
