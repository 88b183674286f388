package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jshmem.*;
import org.jshmem.data.*;

/** Heat spreads into a square plate from its top edge. The result has the same bits on any number of PEs. */
public final class Heat {
    private Heat() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "heat [SIZE [STEPS [NAME [FOLDER]]]]");
            int size = arguments.getInt(0, 256, 1, 1_000_000);
            int steps = arguments.getInt(1, 10_000, 1, Integer.MAX_VALUE);
            String name = arguments.getString(2, "heat");
            String folder = arguments.getString(3, "");

            DoubleGrid u = DoubleGrid.builder(shmem, size, size).build();
            DoubleGrid next = u.like();
            u.fillBoundary((i, _) -> i < 0 ? 100 : 0);
            Stencil average = Stencil.of(new double[][] {{0, .25, 0}, {.25, 0, .25}, {0, .25, 0}});
            Checkpoint checkpoint =
                    shmem.checkpoint(Path.of(folder)).add("u", u).require("size", "" + size);
            boolean saves = !folder.isEmpty();
            for (long step = saves ? checkpoint.restore().orElse(0) : 0; step < steps; step++) {
                if (saves && checkpoint.due(Duration.ofSeconds(1))) {
                    checkpoint.save(step);
                }
                u.apply(average, next);
                u.swapWith(next);
            }
            u.writeNpy(Path.of(name + ".npy"));
            u.writePng(Path.of(name + ".png"));

            // By symmetry, one edge of four can bring the plate no further than a quarter of its own temperature.
            double mean = u.sum() / size / size;
            if (!(mean > 0 && mean < 25.000001)) {
                throw new IllegalStateException("wrong answer: " + mean);
            }
            if (shmem.myPe() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "heat: %d steps on %d PEs, correct, %.15f degrees on average; see %s.png%n",
                        steps,
                        shmem.nPes(),
                        mean,
                        name);
            }
            if (saves) {
                checkpoint.delete();
            }
        });
    }
}
