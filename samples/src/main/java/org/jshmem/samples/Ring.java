package org.jshmem.samples;

import java.util.Locale;
import org.jshmem.Compare;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/** Passes a token round the PEs. Each waits for it in its own memory, adds one, and puts it into the next PE's. */
public final class Ring {
    private Ring() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "ring [LAPS]");
            run(shmem, arguments.getInt(0, 1000, 1, 1_000_000_000));
        });
    }

    private static void run(Shmem shmem, int laps) {
        int me = shmem.myPe();
        int pes = shmem.nPes();
        SymmetricLongArray token = shmem.mallocLong(1); // zeroed, so PE 0 starts

        long start = System.nanoTime();
        for (long lap = 0; lap < laps; lap++) {
            long hops = token.waitUntil(0, Compare.GE, lap * pes + me);
            token.put(0, hops + 1, (me + 1) % pes);
        }
        shmem.barrierAll();
        double micros = (System.nanoTime() - start) / 1e3;

        if (me == 0) {
            long hops = token.getLocal(0);
            if (hops != (long) laps * pes) {
                throw new IllegalStateException("wrong answer: " + hops + " hops in " + laps + " laps");
            }
            IO.println(String.format(
                    Locale.ROOT, "ring: %d laps of %d PEs, correct, %.2f us/hop", laps, pes, micros / (double) hops));
        }
    }
}
