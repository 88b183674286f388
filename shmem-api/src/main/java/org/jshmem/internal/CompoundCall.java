package org.jshmem.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.FailureVote;
import org.jshmem.collectives.NamedCall;
import org.jspecify.annotations.Nullable;

/**
 * Makes several collectives on one team into one call of the program's:
 *
 * {@snippet :
 * try (CompoundCall call = new CompoundCall(team, "DoubleGrid.writeNpy", "writeNpy(a.npy)", gridId).open()) {
 *     call.onEveryPe("write a.npy", this::writeOwnPart);
 *     team.barrier();
 * }
 * }
 *
 * <p>Until it closes, every collective of this thread on the team is one of its steps. PEs compare the call's name and
 * arguments at each step, and reports and profiles show the call instead of the step. An interrupt can end only the
 * first step, since a PE that left later would strand the others. So a call that changes nothing before its first step
 * can be retried. Calls may nest, and one may be kept and opened again, which allocates nothing.
 */
public final class CompoundCall implements AutoCloseable {
    /** What one PE does alone. */
    @FunctionalInterface
    public interface LocalWork {
        void run() throws IOException;
    }

    private final Team team;
    private final CollectiveGroup group;
    private final NamedCall call;

    /**
     * Describes a call, and sends nothing.
     *
     * @param name what a profile calls it
     * @param description completes "PE 3 calls"
     * @param arguments what must be the same on all PEs
     */
    public CompoundCall(Team team, String name, String description, long... arguments) {
        this.team = team;
        this.group = TeamInternals.of(team).group;
        this.call = NamedCall.of(name, description, arguments);
    }

    /** Begins the call. It sends nothing, and throws where no collective call is allowed. */
    public CompoundCall open() {
        team.checkCollectiveAllowed();
        group.openNamed(call);
        return this;
    }

    /** Returns once all PEs are in this call, after which no interrupt ends it. It is free after any other step. */
    public void awaitAllPes() {
        if (!group.haveAllEntered()) {
            group.sync(CollectiveCall.SYNC);
        }
    }

    /** For a call that has changed something already: no interrupt ends it, and {@link #awaitAllPes} does not wait. */
    public void ignoreInterrupts() {
        group.ignoreInterrupts();
    }

    /**
     * A step that fails on all PEs if it fails on one.
     *
     * @param own why this PE's part failed, or null
     * @return the words of the lowest PE that failed, or null if none did
     */
    public @Nullable String firstFailure(@Nullable String own) {
        return FailureVote.firstFailure(group, CollectiveCall.SYNC, own);
    }

    /**
     * Runs the work once all PEs are in the call, and returns when all have done theirs.
     *
     * @param task completes "cannot ..."
     * @throws ShmemException on every PE, with the reason of the lowest PE that failed
     */
    public void onEveryPe(String task, LocalWork work) {
        awaitAllPes();
        Throwable thrown = null;
        try {
            work.run();
        } catch (Throwable e) {
            thrown = e;
        }
        String failure =
                firstFailure(thrown == null ? null : "PE " + group.rank() + " cannot " + task + ": " + reason(thrown));
        if (failure != null) {
            throw new ShmemException(failure, thrown);
        }
    }

    @Override
    public void close() {
        group.closeNamed();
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
