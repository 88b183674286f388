package org.jshmem.checkpoint;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jshmem.Checkpoint;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.TextFile;
import org.jshmem.runtime.FailureVote;
import org.jshmem.runtime.PeRuntime;
import org.jspecify.annotations.Nullable;

/**
 * One collective call of a {@link Checkpoint}, as steps that each succeed on all PEs or on none. PE 0 keeps the folder
 * and the manifest; every PE writes, reads and removes its own part.
 */
public record CheckpointSteps(PeRuntime pe, CheckpointFolder folder, CollectiveCall call) {
    private static final String SHARE = "All PEs must name one folder, on a file system that their hosts share.";

    /** A character takes eight bytes on its way, so a long text goes in pieces. */
    private static final int PIECE = 1 << 15;

    @FunctionalInterface
    private interface CheckpointStep {
        void run() throws IOException;
    }

    public void save(long step, List<SavedArrayShape> shapes, Map<String, MemorySegment> memory) {
        var _ = afterQuiet(() -> {
            meet(step, shapes);
            long save = fromKeeper(CheckpointSteps::newName);
            Manifest manifest = new Manifest(save, step, pe.job.size(), shapes);
            try (FolderLock lock = new FolderLock(folder)) {
                onKeeper(() -> {
                    folder.create();
                    lock.acquire();
                    folder.sweep();
                    Files.createDirectory(folder.subfolder(save));
                });
                writeAndCommit(manifest, memory);
            }
            // Without this, a PE could go on to another job's save while the keeper still holds the lock.
            onAll(() -> {});
            return true;
        });
    }

    public OptionalLong restore(List<SavedArrayShape> shapes, Map<String, MemorySegment> memory) {
        return afterQuiet(() -> {
            meet(0, shapes);
            Manifest manifest = committed();
            if (manifest == null) {
                onAll(this::requireNoCheckpoint);
                return OptionalLong.empty();
            }
            onKeeper(() -> manifest.requireFits(pe.job.size(), shapes));
            PeDataFile part = part(manifest, memory);
            onAll(() -> verify(part));
            String failure = attempt(part::load);
            if (failure != null) {
                throw new Fault(
                        Fault.FaultKind.SYSTEM,
                        "The checkpoint in " + folder.path() + " changed while it was restored, and the arrays now hold"
                                + " only part of it. " + failure);
            }
            return OptionalLong.of(manifest.step());
        });
    }

    public void delete() {
        var _ = afterQuiet(() -> {
            pe.world.sync(call);
            onKeeper(() -> {
                if (Files.isDirectory(folder.path())) {
                    try (FolderLock lock = new FolderLock(folder)) {
                        lock.acquire();
                        folder.clear();
                        lock.discard();
                    }
                }
            });
            return true;
        });
    }

    private void writeAndCommit(Manifest manifest, Map<String, MemorySegment> memory) {
        String failure = attempt(() -> {
            if (!Files.isDirectory(folder.subfolder(manifest.save()))) {
                throw Fault.badInput("it does not see the files that " + pe.environment.name(0) + " makes. " + SHARE);
            }
            part(manifest, memory).write();
        });
        if (failure == null) {
            failure = commit(manifest);
        }
        // This removes what is left of the save before, or of a failed one. Either way the outcome stands.
        Optional.ofNullable(attempt(forKeeper(folder::sweep)))
                .filter(_ -> isKeeper())
                .ifPresent(why -> Log.warn("Cannot remove an unused save from " + folder.path() + ". " + why));
        refuseIf(failure);
    }

    private @Nullable String commit(Manifest manifest) {
        long replaced = fromKeeper(folder::committedSave);
        String failure = attempt(forKeeper(() -> folder.commit(manifest)));
        if (failure == null) {
            // Removing a large file is slow, so the PEs share that work. The sweep reports whatever stays.
            var _ = attempt(() -> folder.removePart(replaced, pe.job.rank()));
        }
        return failure;
    }

    /** Only the keeper reads the manifest: another host's cache could show an older one. */
    private @Nullable Manifest committed() {
        AtomicReference<String> found = new AtomicReference<>("");
        onKeeper(() -> folder.committed().map(Manifest::text).ifPresent(found::set));
        String text = keepersText(String.valueOf(found.get()));
        return text.isEmpty() ? null : Manifest.parse(new TextFile("the manifest", text));
    }

    private void requireNoCheckpoint() {
        if (folder.committed().isPresent()) {
            throw Fault.badInput("it finds a checkpoint where " + pe.environment.name(0) + " finds none. " + SHARE);
        }
    }

    private void verify(PeDataFile part) throws IOException {
        try {
            part.verify();
        } catch (NoSuchFileException _) {
            throw Fault.badInput(part.file() + " is missing. "
                    + (Files.isDirectory(folder.subfolder(part.manifest().save())) || isKeeper()
                            ? "Put back a copy of it, or remove the folder to start afresh."
                            : SHARE));
        }
    }

    /** After this no operation is in flight, and all PEs are known to have the same step and the same arrays. */
    private void meet(long step, List<SavedArrayShape> shapes) {
        Manifest own = new Manifest(0, step, pe.job.size(), shapes);
        long highest = pe.world.agree(call, 0, 0, 0, own.fingerprint());
        if (FailureVote.reachWithin(pe.world, call, highest == own.fingerprint() ? null : "differs") == null) {
            return;
        }
        Manifest keepers = Manifest.parse(new TextFile("PE 0's arrays", keepersText(own.text())));
        String difference = "PE 0 calls " + describe(keepers, own) + ", but PE " + pe.job.rank() + " calls "
                + describe(own, keepers);
        throw new Fault(
                Fault.FaultKind.MISMATCH,
                "Mismatched collectives on the team of all " + pe.job.size() + " PEs: "
                        + FailureVote.reachWithin(pe.world, call, own.equals(keepers) ? null : difference)
                        + ".\nAll PEs must add the same arrays under the same names, in the same order, and save the same step.");
    }

    private String describe(Manifest side, Manifest other) {
        return (call == CollectiveCall.CHECKPOINT_SAVE
                        ? "Checkpoint.save(step " + side.step() + ")"
                        : "Checkpoint.restore()")
                + side.arrayUnlike(other);
    }

    /** Collective: the text that the keeper gives. */
    private String keepersText(String own) {
        StringBuilder text = new StringBuilder();
        for (int from = 0; from == text.length(); from += PIECE) {
            String piece = isKeeper() ? own.substring(from, Math.min(from + PIECE, own.length())) : "";
            text.append(FailureVote.announce(pe.world, piece, 0));
        }
        return text.toString();
    }

    private PeDataFile part(Manifest manifest, Map<String, MemorySegment> memory) {
        return new PeDataFile(folder.part(manifest.save(), pe.job.rank()), manifest, pe.job.rank(), memory);
    }

    private long fromKeeper(LongSupplier source) {
        long value = isKeeper() ? source.getAsLong() : 0;
        return pe.world.broadcastValue(ElementType.LONG, value, 0);
    }

    private void onKeeper(CheckpointStep step) {
        onAll(forKeeper(step));
    }

    private void onAll(CheckpointStep step) {
        refuseIf(attempt(step));
    }

    private CheckpointStep forKeeper(CheckpointStep step) {
        return isKeeper() ? step : () -> {};
    }

    private boolean isKeeper() {
        return pe.job.rank() == 0;
    }

    /** Collective: why the step failed on some PE, or null if it failed on none. */
    private @Nullable String attempt(CheckpointStep step) {
        String failure = null;
        try {
            step.run();
        } catch (IOException e) {
            failure = explain(e);
        } catch (UncheckedIOException e) {
            failure = explain(e.getCause());
        } catch (Fault fault) {
            failure = fault.getMessage();
        }
        return FailureVote.reachWithin(
                pe.world, call, failure == null ? null : pe.environment.name(pe.job.rank()) + ": " + failure);
    }

    private void refuseIf(@Nullable String failure) {
        if (failure != null) {
            String verb = call == CollectiveCall.CHECKPOINT_SAVE
                    ? "save"
                    : call == CollectiveCall.CHECKPOINT_RESTORE ? "restore" : "delete";
            throw new Fault(
                    Fault.FaultKind.SYSTEM, "Cannot " + verb + " the checkpoint in " + folder.path() + ". " + failure);
        }
    }

    private <T> T afterQuiet(Supplier<T> body) {
        pe.quietAll();
        try (CallScope _ = pe.world.compound(call)) {
            return body.get();
        } catch (Fault fault) {
            throw pe.translate(fault);
        }
    }

    private static long newName() {
        return UUID.randomUUID().getLeastSignificantBits();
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
