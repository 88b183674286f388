package org.jshmem.data;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jshmem.ReduceOp;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jspecify.annotations.Nullable;

/** Work that each PE of a team does alone, and that fails on all if it fails on one. */
@FunctionalInterface
interface JointStep {
    void run() throws IOException;

    /**
     * Collective: no PE returns before all have done their work.
     *
     * @param task completes "cannot ..."
     * @throws ShmemException on every PE, with the reason of the lowest PE that failed
     */
    static void run(Team team, String task, JointStep step) {
        Throwable failure = null;
        try {
            step.run();
        } catch (Throwable e) {
            failure = e;
        }
        // An interrupt that broke off the work must not keep this PE from telling the others.
        boolean interrupted = failure != null && Thread.interrupted();
        try {
            vote(team, task, failure);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void vote(Team team, String task, @Nullable Throwable failure) {
        int first = (int) team.reduce(ReduceOp.MIN, failure == null ? team.nPes() : team.myPe());
        if (first < team.nPes()) {
            String own = failure == null ? "" : "PE " + first + " cannot " + task + ": " + reason(failure);
            throw new ShmemException(team.broadcast(String.class, own, first), failure);
        }
    }

    private static String reason(Throwable failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "there is no such file or folder";
            case AccessDeniedException _ -> "permission is denied";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            case IOException e when e.getMessage() != null -> e.getMessage();
            default -> failure.toString();
        };
    }
}
