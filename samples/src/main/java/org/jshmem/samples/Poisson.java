package org.jshmem.samples;

import java.util.Locale;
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
        Shmem.run(shmem -> run(shmem, new ProgramArguments(args, "poisson [SIZE]").getInt(0, 300, 1, 10_000)));
    }

    private static void run(Shmem shmem, int size) {
        double source = 1 / Math.pow(size + 1, 2);
        DoubleGrid x = DoubleGrid.builder(shmem, size, size).build();
        DoubleGrid residual = x.like();
        DoubleGrid direction = x.like();
        DoubleGrid product = x.like();
        residual.addScalar(source);
        direction.copyFrom(residual);

        int steps = 0;
        double rho = residual.dot(residual);
        for (double goal = rho * 1e-20; rho > goal; steps++) {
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
    }
}
