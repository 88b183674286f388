package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import org.jshmem.Checkpoint;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.Stencil;

/**
 * Solves Poisson's equation on the unit square, with a source of 1 and edges at 0, by conjugate gradients. The dot
 * products are exact, so any number of PEs takes the same steps to the same bits.
 */
public final class Poisson {
    private static final Stencil LAPLACIAN = Stencil.of(new double[][] {{0, -1, 0}, {-1, 4, -1}, {0, -1, 0}});

    private Poisson() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "poisson [SIZE [FOLDER]]");
            run(shmem, arguments.getInt(0, 300, 1, 10_000), arguments.getString(1, ""));
        });
    }

    private static void run(Shmem shmem, int size, String folder) {
        double source = 1 / Math.pow(size + 1, 2);
        DoubleGrid x = DoubleGrid.builder(shmem, size, size).build();
        DoubleGrid residual = x.like();
        DoubleGrid direction = x.like();
        DoubleGrid product = x.like();
        residual.addScalar(source);
        direction.copyFrom(residual);
        double goal = residual.dot(residual) * 1e-20;

        Checkpoint checkpoint = shmem.checkpoint(Path.of(folder)).require("size", "" + size);
        checkpoint.add("x", x).add("residual", residual).add("direction", direction);
        boolean saves = !folder.isEmpty();
        long steps = saves ? checkpoint.restore().orElse(0) : 0;
        if (steps > 0 && shmem.myPe() == 0) {
            IO.println("poisson: carrying on from step " + steps);
        }
        for (double rho = residual.dot(residual); rho > goal; steps++) {
            if (saves && checkpoint.due(Duration.ofSeconds(1))) {
                checkpoint.save(steps);
            }
            direction.apply(LAPLACIAN, product);
            double alpha = rho / direction.dot(product);
            x.axpy(alpha, direction);
            residual.axpy(-alpha, product);
            double before = rho;
            rho = residual.dot(residual);
            direction.axpby(1, residual, rho / before);
        }

        x.apply(LAPLACIAN, product);
        double error = Math.max(product.max() - source, source - product.min()) / source;
        if (!(error < 1e-4)) {
            throw new IllegalStateException("wrong answer: the equation is off by " + error);
        }
        double peak = x.max();
        if (shmem.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT, "poisson: %d steps on %d PEs, correct, %.17f at the peak", steps, shmem.nPes(), peak));
        }
        if (saves) {
            checkpoint.delete();
        }
    }
}
