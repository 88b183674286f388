package org.jshmem.samples;

import java.util.Locale;
import org.jshmem.ProgramArguments;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;

/** Integrates 4 / (1 + x * x) from 0 to 1. Each PE adds up its share of the strips, and a reduction adds the shares. */
public final class Pi {
    private Pi() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "pi [STRIPS]");
            run(shmem, arguments.getInt(0, 10_000_000, 1, 2_000_000_000));
        });
    }

    private static void run(Shmem shmem, int strips) {
        int pes = shmem.nPes();
        double width = 1.0 / strips;
        double share = 0;
        for (int i = shmem.myPe(); i < strips; i += pes) {
            double x = (i + 0.5) * width;
            share += 4 / (1 + x * x);
        }
        double pi = shmem.world().reduce(ReduceOp.SUM, share * width);

        // The midpoint rule's error, and room for rounding.
        double error = Math.abs(pi - Math.PI);
        if (!(error <= width * width / 3 + 1e-10)) {
            throw new IllegalStateException("wrong answer: " + pi);
        }
        if (shmem.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT, "pi: %d strips on %d PEs, correct, %.12f (off by %.1e)", strips, pes, pi, error));
        }
    }
}
