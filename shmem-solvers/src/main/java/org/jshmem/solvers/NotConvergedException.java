package org.jshmem.solvers;

import org.jshmem.ShmemException;

/** Thrown on all PEs when a solve ends short of its tolerance. Its {@code x} then holds the last iterate. */
public final class NotConvergedException extends ShmemException {
    private static final long serialVersionUID = 1L;

    /** Why a solve ended. */
    public enum Reason {
        /** It has taken as many iterations as it may. */
        LIMIT,
        /** The residual no longer falls. */
        STALL,
        /** The operator or the preconditioner is not of the kind that the method needs. */
        BREAKDOWN,
        /** It met a NaN or an infinity. */
        NOT_FINITE
    }

    /** Why the solve ended. */
    private final Reason reason;

    /** How many iterations it took. */
    private final int iterations;

    /** The relative residual of the last iterate. */
    private final double residual;

    NotConvergedException(String message, Reason reason, Solver.Result last) {
        super(message, null);
        this.reason = reason;
        this.iterations = last.iterations();
        this.residual = last.residual();
    }

    /** {@return why the solve ended} */
    public Reason reason() {
        return reason;
    }

    /** {@return how many iterations it took} */
    public int iterations() {
        return iterations;
    }

    /** {@return the norm of {@code b - A x} over that of {@code b}, for the last iterate} */
    public double residual() {
        return residual;
    }
}
