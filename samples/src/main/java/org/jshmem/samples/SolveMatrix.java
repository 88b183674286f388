package org.jshmem.samples;

import java.nio.file.Path;
import java.util.Locale;
import org.jshmem.ProgramArguments;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.solvers.DenseVector;
import org.jshmem.solvers.Solver;
import org.jshmem.solvers.SparseMatrix;

/**
 * Solves A x = b for a b of ones, and shows its progress. A is in a Matrix Market file, or is else a chain of springs. Any
 * number of PEs takes the same iterations to the same bits.
 */
public final class SolveMatrix {
    private static final int SPRINGS = 1000;

    private SolveMatrix() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "solve [FILE [METHOD [RESULT.npy]]]");
            String file = arguments.getString(0, "");
            String method = arguments.getString(1, "gmres").toLowerCase(Locale.ROOT);
            if (!method.equals("cg") && !method.equals("gmres")) {
                throw new IllegalArgumentException("METHOD is cg or gmres, not '" + method + "'");
            }
            Team team = shmem.world();
            SparseMatrix a = file.isEmpty() ? springs(team) : SparseMatrix.readMatrixMarket(team, Path.of(file));
            run(team, a, method.equals("cg") ? Solver.cg(a) : Solver.gmres(a, 50), arguments.getString(2, ""));
        });
    }

    /** Each spring adds to four places, whichever PEs will hold them. Every node is also tied to the ground. */
    private static SparseMatrix springs(Team team) {
        SparseMatrix.Builder builder = SparseMatrix.builder(team, SPRINGS + 1, SPRINGS + 1);
        for (int i = team.myPe(); i < SPRINGS; i += team.nPes()) {
            double stiffness = 1 + i % 10;
            builder.add(i, i, stiffness + 0.1).add(i, i + 1, -stiffness);
            builder.add(i + 1, i + 1, stiffness + 0.1).add(i + 1, i, -stiffness);
        }
        return builder.build();
    }

    private static void run(Team team, SparseMatrix a, Solver<DenseVector> solver, String output) {
        DenseVector b = a.newVector();
        DenseVector x = a.newVector();
        b.addScalar(1);
        DenseVector diagonal = a.diagonal();
        diagonal.fill(i -> Math.abs(diagonal.getLocal(i)));
        if (diagonal.min() > 0) {
            solver = solver.preconditioner(a.jacobi());
        }
        if (team.myPe() == 0) {
            solver = solver.onIteration((iteration, residual) -> {
                if (Integer.bitCount(iteration) == 1 || iteration % 100 == 0) {
                    System.err.printf(Locale.ROOT, "iteration %5d: residual %.2e%n", iteration, residual);
                }
            });
        }

        // It throws unless the residual, computed afresh, meets the tolerance.
        Solver.Result result = solver.solve(b, x);
        if (!output.isEmpty()) {
            x.writeNpy(Path.of(output));
        }
        double sum = x.sum();
        if (team.myPe() == 0) {
            IO.println(String.format(
                    Locale.ROOT,
                    "solve: %d iterations on %d PEs, correct, %f is the sum of x, residual %.2e",
                    result.iterations(),
                    team.nPes(),
                    sum,
                    result.residual()));
        }
    }
}
