package org.jshmem.samples;

import java.nio.file.Path;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.Task;
import org.jshmem.Tasks;

/** Estimates how long a random walk takes to get 100 steps from home. The bits are the same on any PE count. */
public final class MonteCarlo {
    private MonteCarlo() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "monte-carlo [WALKS [FOLDER]]");
            int walks = arguments.getInt(0, 20_000, 1, 2_000_000_000);
            Tasks tasks = shmem.world().tasks(walks).seed(42);
            if (args.length > 1) {
                tasks = tasks.journal(Path.of(args[1])); // a later run does only the walks that are missing
            }
            double mean = tasks.reduce(Double.class, MonteCarlo::walk, Double::sum) / walks;
            if (Math.abs(mean - 10_000) > 5 * 8165 / Math.sqrt(walks)) { // five standard errors
                throw new IllegalStateException("wrong answer: " + mean);
            }
            if (shmem.myPe() == 0) {
                IO.println("monte-carlo: " + walks + " walks on " + shmem.nPes() + " PEs, correct, " + mean + " steps");
            }
        });
    }

    /** Some walks take a hundred times as long as others. */
    private static double walk(Task task) {
        long steps = 0;
        for (int place = 0; Math.abs(place) < 100; steps++) {
            place += task.random().nextLong() < 0 ? -1 : 1;
        }
        return (double) steps;
    }
}
