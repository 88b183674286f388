package org.jshmem.solvers;

import java.util.Objects;
import org.jshmem.Team;
import org.jshmem.data.DistributedVector;
import org.jshmem.data.FloatGrid;
import org.jshmem.data.Grid;
import org.jshmem.internal.CompoundCall;
import org.jspecify.annotations.Nullable;

/**
 * An iterative method for {@code A x = b}. A solve takes the same iterations and gives the same bits on any PE count, if
 * its operator and preconditioner do. A solver is immutable, and serves any number of solves.
 *
 * {@snippet :
 * SparseMatrix a = SparseMatrix.readMatrixMarket(shmem.world(), Path.of("bridge.mtx"));
 * DenseVector b = a.newVector(), x = a.newVector();
 * b.fill(i -> 1);
 * Solver.Result result = Solver.cg(a).preconditioner(a.jacobi()).tolerance(1e-10).solve(b, x);
 * }
 *
 * @param <V> the class of the vectors, such as {@link DenseVector} or {@link org.jshmem.data.DoubleGrid}
 */
public final class Solver<V extends DistributedVector<V>> {
    /**
     * How a solve ended, which is the same on all PEs.
     *
     * @param iterations how many it took
     * @param residual the norm of {@code b - A x}, computed afresh, over the norm of {@code b}
     */
    public record Result(int iterations, double residual) {}

    /** Follows a solve's progress. */
    @FunctionalInterface
    public interface IterationListener {
        /**
         * Is called after each iteration, with the same values on every PE.
         *
         * @param iteration counts from 1
         * @param residual the method's estimate of the relative residual
         */
        void onIteration(int iteration, double residual);
    }

    private static final int NO_RESTART = 0;
    private static final double BY_ELEMENT_TYPE = -1;

    final LinearOperator<V> operator;
    final @Nullable LinearOperator<V> preconditioner;
    final IterationListener listener;

    /** Only conjugate gradients have none. */
    private final int restart;

    private final double tolerance;
    private final int maxIterations;

    private Solver(
            LinearOperator<V> operator,
            int restart,
            @Nullable LinearOperator<V> preconditioner,
            double tolerance,
            int maxIterations,
            IterationListener listener) {
        if (Objects.requireNonNull(operator, "operator") instanceof SparseMatrix a && a.rows() != a.columns()) {
            throw new IllegalArgumentException("a solver needs a square matrix, but this is " + a);
        }
        this.operator = operator;
        this.restart = restart;
        this.preconditioner = preconditioner;
        this.tolerance = tolerance;
        this.maxIterations = maxIterations;
        this.listener = listener;
    }

    /**
     * Chooses conjugate gradients, which need at most four work vectors.
     *
     * @param <V> the class of the vectors
     * @param operator symmetric and definite, of either sign, as any preconditioner must be too
     * @return the solver
     */
    public static <V extends DistributedVector<V>> Solver<V> cg(LinearOperator<V> operator) {
        return withDefaults(operator, NO_RESTART);
    }

    /**
     * Chooses restarted GMRES, which needs {@code restart + 2} work vectors. It counts its inner steps as iterations, and
     * preconditions on the right.
     *
     * @param <V> the class of the vectors
     * @param operator any that is not singular
     * @param restart after how many steps it starts afresh; 30 is usual
     * @return the solver
     */
    public static <V extends DistributedVector<V>> Solver<V> gmres(LinearOperator<V> operator, int restart) {
        if (restart < 1) {
            throw new IllegalArgumentException("restart is " + restart + ", but it must be at least 1");
        }
        return withDefaults(operator, restart);
    }

    /**
     * {@return a solver like this one, with a preconditioner} There is none by default.
     *
     * @param preconditioner a linear operator that is close to the inverse of this solver's
     */
    public Solver<V> preconditioner(LinearOperator<V> preconditioner) {
        Objects.requireNonNull(preconditioner, "preconditioner");
        return new Solver<>(operator, restart, preconditioner, tolerance, maxIterations, listener);
    }

    /**
     * {@return a solver like this one, with another tolerance} The default is 1e-8, or 1e-4 on a {@link FloatGrid}.
     *
     * @param relative the greatest {@linkplain Result#residual() residual} that a solution may have
     */
    public Solver<V> tolerance(double relative) {
        if (!(relative >= 0 && Double.isFinite(relative))) {
            throw new IllegalArgumentException(
                    "the tolerance is " + relative + ", but it must be finite and not negative, such as 1e-8");
        }
        return new Solver<>(operator, restart, preconditioner, relative, maxIterations, listener);
    }

    /**
     * {@return a solver like this one, with another limit} The default is 10,000.
     *
     * @param n how many iterations {@link #solve} may take
     */
    public Solver<V> maxIterations(int n) {
        return new Solver<>(operator, restart, preconditioner, tolerance, requireCount(n), listener);
    }

    /**
     * {@return a solver like this one, with a listener in place of any earlier one}
     *
     * @param listener is called on each PE that has set it
     */
    public Solver<V> onIteration(IterationListener listener) {
        Objects.requireNonNull(listener, "listener");
        return new Solver<>(operator, restart, preconditioner, tolerance, maxIterations, listener);
    }

    /**
     * Improves x until its residual meets the tolerance. Collective. A b of zero sets x to zero. The work vectors are
     * {@code x.like()}, so a grid's boundary is ignored: its values belong in b.
     *
     * @param b the right side
     * @param x another vector, which holds the first guess and then the solution
     * @return the iterations and the residual
     * @throws NotConvergedException on all PEs, if it reaches its limit, stalls, breaks down or meets a NaN
     */
    public Result solve(V b, V x) {
        double byType = x instanceof FloatGrid ? 1e-4 : 1e-8;
        return run(
                "solve", b, x, new SolveGoal(tolerance == BY_ELEMENT_TYPE ? byType : tolerance, maxIterations, true));
    }

    /**
     * Does what {@link #solve} does for a number of iterations, whatever the tolerance and the limit. It takes fewer if the
     * method can go no further, and never throws NotConvergedException. Collective.
     *
     * @param b the right side
     * @param x another vector, which holds the first guess and then the last iterate
     * @param n how many iterations to take
     * @return the iterations and the residual
     */
    public Result iterate(V b, V x, int n) {
        return run("iterate", b, x, new SolveGoal(0, requireCount(n), false));
    }

    @Override
    public String toString() {
        return (restart == NO_RESTART ? "cg" : "gmres(" + restart + ")")
                + (operator instanceof SparseMatrix a ? " on " + a : "")
                + (preconditioner == null ? "" : " with a preconditioner");
    }

    private Result run(String method, V b, V x, SolveGoal goal) {
        if (Objects.requireNonNull(b, "b") == Objects.requireNonNull(x, "x")) {
            throw new IllegalArgumentException(
                    "b and x are the same vector, but " + method + " needs two. Make another with like().");
        }
        if (b instanceof DenseVector right && x instanceof DenseVector guess) {
            if (operator instanceof SparseMatrix a) {
                guess.requireFit("x", a.ranges.input, a);
            }
            right.requireFit("b", guess.layout, "a solve for " + guess);
        }
        try (CompoundCall call = openCall(method, b, x, goal)) {
            if (call != null) {
                call.awaitAllPes();
            }
            return (restart == NO_RESTART
                            ? new CgSolve<>(this, goal, b, x)
                            : new GmresSolve<>(this, restart, goal, b, x))
                    .run();
        }
    }

    /** A vector of the program's own class names no team, so each of its calls stands alone. */
    private @Nullable CompoundCall openCall(String method, V b, V x, SolveGoal goal) {
        Team team = x instanceof DenseVector vector ? vector.team() : x instanceof Grid grid ? grid.team() : null;
        if (team == null) {
            return null;
        }
        long[] arguments = {
            restart,
            operator instanceof SparseMatrix a ? a.number : 0,
            preconditioner == null ? 0 : 1,
            Double.doubleToLongBits(goal.tolerance()),
            goal.iterations(),
            b instanceof DenseVector vector ? vector.number : 0,
            x instanceof DenseVector vector ? vector.number : 0
        };
        String description = "Solver." + method + "(" + b + ", " + x + ") by " + this + ", " + goal;
        return new CompoundCall(team, "Solver." + method, description, arguments).open();
    }

    private static <V extends DistributedVector<V>> Solver<V> withDefaults(LinearOperator<V> operator, int restart) {
        return new Solver<>(operator, restart, null, BY_ELEMENT_TYPE, 10_000, (_, _) -> {});
    }

    private static int requireCount(int iterations) {
        if (iterations < 0) {
            throw new IllegalArgumentException(
                    "the number of iterations is " + iterations + ", but it must not be negative");
        }
        return iterations;
    }
}
