package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CallSubject;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.FailureVote;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.SubjectCall;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jspecify.annotations.Nullable;

/**
 * What one collective call of a checkpoint is made of: steps that each succeed on all PEs or on none. PE 0 is the
 * <b>coordinator</b>, which alone changes the folder's manifest.
 */
final class CheckpointSteps {
    @FunctionalInterface
    interface CheckpointStep {
        void run() throws IOException;
    }

    private final CheckpointPe pe;
    private final CheckpointFolder folder;
    private final CollectiveCall call;
    private final SubjectCall collectives;

    /** What the program's own code threw on this PE, for the refusal's stack trace. */
    private @Nullable Throwable thrown;

    private String consequence = "";

    CheckpointSteps(CheckpointPe pe, CheckpointFolder folder, CollectiveCall call) {
        this.pe = pe;
        this.folder = folder;
        this.call = call;
        this.collectives = new SubjectCall(pe.world, call, new CallSubject(0, "", ""), 0);
    }

    /** Runs the steps as one collective call. */
    <T> T asOneCall(Supplier<T> body) {
        if (call != CollectiveCall.CHECKPOINT_RESTORE) {
            BackgroundRemoval.await();
        }
        try (CallScope _ = pe.world.compound(call)) {
            if (call != CollectiveCall.CHECKPOINT_DELETE) {
                pe.drainCheck.accept(call);
            }
            return body.get();
        } catch (Fault fault) {
            throw pe.environment.waiter().translate(fault);
        }
    }

    /** After this no PE has an operation in flight, and all are known to have the same step, entries and values. */
    void requireSameEntries(long step, List<SavedEntry> entries, Map<String, String> required) {
        Manifest own = outline(step, entries, required);
        long fingerprint = own.fingerprint();
        if (!onAnyPe(pe.world.agree(call, 0, 0, 0, fingerprint) != fingerprint)) {
            return;
        }
        String lines = fromCoordinator(entries.stream().map(SavedEntry::line).collect(Collectors.joining("\n")));
        Manifest coordinators = outline(
                fromCoordinator(step),
                lines.lines().map(SavedEntry::parse).toList(),
                RunParameters.parse(fromCoordinator(
                                        String.join("\n", own.parameters().lines()))
                                .lines()
                                .toList())
                        .required());
        String difference = "PE 0 calls " + describe(coordinators, own) + ", but PE " + pe.rank() + " calls "
                + describe(own, coordinators);
        throw new Fault(
                Fault.FaultKind.MISMATCH,
                "Mismatched collectives on the team of all " + pe.jobPes() + " PEs: "
                        + FailureVote.firstFailure(pe.world, call, own.equals(coordinators) ? null : difference)
                        + ".\nAll PEs must add the same entries under the same names and in the same order,"
                        + " require the same values, and save the same step.");
    }

    /** A manifest with only what all PEs must have in common. */
    private Manifest outline(long step, List<SavedEntry> entries, Map<String, String> required) {
        RunParameters parameters = new RunParameters(OptionalLong.of(0), new TreeMap<>(required));
        return new Manifest(Manifest.VERSION, 0, step, pe.jobPes(), parameters, entries, List.of());
    }

    boolean isCoordinator() {
        return pe.rank() == 0;
    }

    long fromCoordinator(long own) {
        return pe.world.broadcastValue(ElementType.LONG, own, 0);
    }

    String fromCoordinator(String own) {
        return new String(collectives.broadcast(own.getBytes(UTF_8)), UTF_8);
    }

    boolean onAnyPe(boolean own) {
        return pe.world.agree(call, 0, 0, 0, own ? 1 : 0) != 0;
    }

    /** Every PE's numbers, of which each has equally many; nothing if that is none. */
    List<long[]> fromAll(long[] own) {
        if (own.length == 0) {
            return List.of();
        }
        long[] all = new long[own.length * pe.jobPes()];
        System.arraycopy(own, 0, all, pe.rank() * own.length, own.length);
        pe.world.reduceArray(ReduceOperator.OR, ElementType.LONG, all, all.length);
        return IntStream.range(0, pe.jobPes())
                .mapToObj(rank -> Arrays.copyOfRange(all, rank * own.length, (rank + 1) * own.length))
                .toList();
    }

    /** Replaces the bytes for each PE by the bytes from that PE. */
    void alltoall(byte[][] batches) {
        collectives.alltoall(batches);
    }

    void onCoordinator(CheckpointStep step) {
        onAll(isCoordinator() ? step : () -> {});
    }

    void onAll(CheckpointStep step) {
        String failure = firstFailure(step);
        if (failure != null) {
            String verb = call == CollectiveCall.CHECKPOINT_SAVE
                    ? "save"
                    : call == CollectiveCall.CHECKPOINT_RESTORE ? "restore" : "delete";
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot " + verb + " the checkpoint in " + folder.path() + consequence + ". " + failure,
                    thrown);
        }
    }

    /** A step of the coordinator's whose failure leaves the call's outcome as it is. */
    void tidyUp(CheckpointStep step) {
        String failure = firstFailure(isCoordinator() ? step : () -> {});
        if (failure != null && isCoordinator()) {
            Log.warn("Cannot remove an unused save from " + folder.path() + ". " + failure);
        }
    }

    /** Makes later failures say that the program's state has changed. */
    void noteStateChanges() {
        consequence = ", and the program's state now holds only part of it";
    }

    /** Why the step failed on some PE, or null if it failed on none. */
    @Nullable
    String firstFailure(CheckpointStep step) {
        String failure = null;
        try {
            step.run();
        } catch (IOException e) {
            failure = explain(e);
        } catch (UncheckedIOException e) {
            failure = explain(e.getCause());
        } catch (Fault fault) {
            failure = fault.getMessage();
        } catch (Throwable e) {
            // Steps call the program's code, and the other PEs must not be left waiting.
            thrown = e;
            failure = "it threw " + e;
        }
        return FailureVote.firstFailure(
                pe.world, call, failure == null ? null : pe.environment.name(pe.rank()) + ": " + failure);
    }

    private String describe(Manifest side, Manifest other) {
        return (call == CollectiveCall.CHECKPOINT_SAVE
                        ? "Checkpoint.save(step " + side.step() + ")"
                        : "Checkpoint.restore()")
                + side.entryUnlike(other)
                + (side.parameters().equals(other.parameters())
                        ? ""
                        : " requiring " + side.parameters().required());
    }

    private String explain(@Nullable IOException e) {
        return switch (e) {
            case ClosedByInterruptException _ -> "its thread was interrupted.";
            case AccessDeniedException denied ->
                "permission is denied for " + denied.getFile() + ". Change its owner or mode, or use another folder.";
            case null, default ->
                e
                        + (call == CollectiveCall.CHECKPOINT_SAVE
                                ? ". The folder must be writable, with room for a new save beside the last one."
                                : ".");
        };
    }
}
