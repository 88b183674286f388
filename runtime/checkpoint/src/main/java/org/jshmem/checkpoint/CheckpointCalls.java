package org.jshmem.checkpoint;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jshmem.box.IndexBox;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.files.SharedFolders;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;

/** A checkpoint's save, restore and delete, in the order of their {@link CheckpointSteps}. All are collective. */
public record CheckpointCalls(CheckpointPe pe, CheckpointFolder folder) {
    /** How long one PE waits to see a file that another has closed. */
    private static final Duration UPLOAD_PATIENCE = Duration.ofSeconds(10);

    public void save(long step, List<CheckpointEntry> entries, Map<String, String> required) {
        CheckpointSteps steps = new CheckpointSteps(pe, folder, CollectiveCall.CHECKPOINT_SAVE);
        var _ = steps.asOneCall(() -> {
            List<SavedEntry> described = describe(steps, entries);
            steps.requireSameEntries(step, described, required);
            requireReplicasEqual(steps, entries);
            requireExactCovers(steps, entries);
            long save = steps.fromCoordinator(steps.isCoordinator() ? newSaveNumber() : 0);
            FolderWriter writer = new FolderWriter(folder, pe.locks, save);
            try {
                steps.onCoordinator(writer::beginSave);
                List<long[]> parts = writeParts(steps, save, entries);
                RunParameters parameters = RunParameters.ofThisRun(save, required);
                commit(
                        steps,
                        writer,
                        new Manifest(Manifest.VERSION, save, step, pe.jobPes(), parameters, described, parts));
            } catch (Fault failure) {
                steps.tidyUp(() -> {
                    try (writer) {
                        writer.removeFailedSave();
                    }
                });
                throw failure;
            }
            pe.history.noteSave(folder.path(), save);
            return true;
        });
        pe.answerSignals();
    }

    /** Returns the manifest of the save that was restored. */
    public Optional<Manifest> restore(List<CheckpointEntry> entries, Map<String, String> required) {
        CheckpointSteps steps = new CheckpointSteps(pe, folder, CollectiveCall.CHECKPOINT_RESTORE);
        return steps.asOneCall(() -> {
            steps.requireSameEntries(0, describe(steps, entries), required);
            Manifest manifest = readManifest(steps);
            if (manifest == null) {
                steps.onAll(this::requireNoCheckpoint);
                return Optional.empty();
            }
            steps.onCoordinator(() -> {
                manifest.parameters().requireSaved(required);
                manifest.requireFits(pe.jobPes(), entries);
            });
            requireExactCovers(steps, entries);
            try (SaveReader save = new SaveReader(folder, manifest, entries, pe.rank(), pe.jobPes())) {
                steps.onAll(save::verify);
                load(steps, save, entries);
            }
            pe.history.noteRestore(folder.path(), manifest.save());
            if (steps.isCoordinator()) {
                manifest.parameters()
                        .doubt(manifest.save(), required)
                        .ifPresent(doubt -> Log.warn("The checkpoint in " + folder.path() + " " + doubt
                                + ". This job carries on from its step " + manifest.step()
                                + ". To start afresh instead, use another folder."));
            }
            return Optional.of(manifest);
        });
    }

    public void delete() {
        CheckpointSteps steps = new CheckpointSteps(pe, folder, CollectiveCall.CHECKPOINT_DELETE);
        var _ = steps.asOneCall(() -> {
            pe.world.sync(CollectiveCall.CHECKPOINT_DELETE);
            steps.onCoordinator(() -> {
                try (FolderWriter writer = new FolderWriter(folder, pe.locks, newSaveNumber())) {
                    writer.delete();
                }
            });
            return true;
        });
    }

    private void requireReplicasEqual(CheckpointSteps steps, List<CheckpointEntry> entries) {
        for (CheckpointEntry entry : entries) {
            if (entry instanceof SegmentEntry array && array.isReplicated()) {
                long own = array.hash();
                long coordinators = steps.fromCoordinator(own);
                steps.onAll(() -> {
                    if (own != coordinators) {
                        throw Fault.badInput(
                                "its replicated " + array.describe().title() + " differs from PE 0's."
                                        + " Save what differs between PEs in a distributed array, a list or a map.");
                    }
                });
            }
        }
    }

    /** Boxes with a gap or an overlap could not be put together after a save, and would lose elements in a restore. */
    private void requireExactCovers(CheckpointSteps steps, List<CheckpointEntry> entries) {
        List<DistributedEntry> distributed = entries.stream()
                .filter(DistributedEntry.class::isInstance)
                .map(DistributedEntry.class::cast)
                .toList();
        if (distributed.isEmpty()) {
            return;
        }
        List<long[]> own = new ArrayList<>();
        steps.onAll(() -> distributed.forEach(entry -> own.add(entry.ownBox().corners())));
        List<long[]> all =
                steps.fromAll(own.stream().flatMapToLong(LongStream::of).toArray());
        steps.onAll(() -> {
            for (int n = 0, at = 0; n < own.size(); at += own.get(n++).length) {
                List<IndexBox> boxes = new ArrayList<>();
                for (long[] corners : all) {
                    boxes.add(IndexBox.of(Arrays.copyOfRange(corners, at, at + own.get(n).length)));
                }
                distributed.get(n).requireExactCover(boxes, pe.rank());
            }
        });
    }

    /** Returns each PE's numbers for the manifest, once every PE's file is on the disk and another PE has seen it. */
    private List<long[]> writeParts(CheckpointSteps steps, long save, List<CheckpointEntry> entries) {
        LongStream.Builder numbers = LongStream.builder();
        long[] size = new long[1];
        steps.onAll(() -> size[0] = writePart(save, entries, numbers));
        List<long[]> sizes = steps.fromAll(size);
        VisibilityCheck check = new VisibilityCheck(folder, save, UPLOAD_PATIENCE);
        steps.onAll(() -> {
            for (int other : VisibilityCheck.checkedBy(pe.rank(), pe.jobPes(), pe::hostOf)) {
                check.awaitPart(other, sizes.get(other)[0]);
            }
        });
        return steps.fromAll(numbers.build().toArray());
    }

    /** Creates this PE's file, and returns its size. */
    private long writePart(long save, List<CheckpointEntry> entries, LongStream.Builder numbers) throws IOException {
        SharedFolders.refresh(folder.subfolder(save));
        if (!Files.isDirectory(folder.subfolder(save))) {
            throw Fault.badInput("it does not see the files that " + pe.environment.name(0) + " makes. "
                    + CheckpointFolder.MUST_BE_SHARED);
        }
        int rank = pe.rank();
        try (FileChannel file = FileChannel.open(folder.part(save, rank), CREATE_NEW, WRITE);
                Arena arena = Arena.ofConfined()) {
            ChunkedFileWriter out = new ChunkedFileWriter(file, arena);
            out.append(PeFileLayout.header(Manifest.VERSION, rank, save));
            for (CheckpointEntry entry : entries) {
                LongStream.of(entry.write(out, rank)).forEach(numbers);
            }
            out.finish();
            return file.position();
        }
    }

    private void commit(CheckpointSteps steps, FolderWriter writer, Manifest manifest) {
        steps.onCoordinator(() -> {
            manifest.requireWithinLimits();
            writer.commit(manifest);
        });
        steps.onAll(() -> {
            if (pe.rank() == pe.farthestFromCoordinator()) {
                new VisibilityCheck(folder, manifest.save(), UPLOAD_PATIENCE).awaitManifest();
            }
        });
        // Removing a large file is slow, so the PEs share that work. The coordinator reports whatever stays.
        long replaced = steps.fromCoordinator(writer.replaced());
        var _ = steps.firstFailure(() -> folder.removePart(replaced, pe.rank()));
        steps.tidyUp(writer::removeEarlierSaves);
    }

    /** Numbers come first and on all PEs, since the owner of a list's or a map's item may depend on them. */
    private static void load(CheckpointSteps steps, SaveReader save, List<CheckpointEntry> entries) {
        if (!entries.stream().allMatch(ValuesEntry.class::isInstance)) {
            steps.noteStateChanges();
        }
        steps.onAll(() -> {
            for (CheckpointEntry entry : entries) {
                if (entry instanceof SegmentEntry array) {
                    array.load(save);
                } else if (entry instanceof DistributedEntry distributed) {
                    distributed.load(save);
                }
            }
        });
        for (CheckpointEntry entry : entries) {
            if (entry instanceof ValuesEntry<?> values) {
                new ItemExchange<>(steps, save, values).run();
            }
        }
    }

    /** Only the coordinator reads the manifest: another host's cache could show an older one. */
    private @Nullable Manifest readManifest(CheckpointSteps steps) {
        StringBuilder found = new StringBuilder();
        steps.onCoordinator(() -> new FolderWriter(folder, pe.locks, 0)
                .beginRestore()
                .map(Manifest::text)
                .ifPresent(found::append));
        String text = steps.fromCoordinator(found.toString());
        return text.isEmpty() ? null : Manifest.parse(new TextFile("the manifest", text));
    }

    private void requireNoCheckpoint() {
        if (folder.committed().isPresent()) {
            throw Fault.badInput("it finds a checkpoint where " + pe.environment.name(0) + " finds none. "
                    + CheckpointFolder.MUST_BE_SHARED);
        }
    }

    /** A step of its own, since it asks the program's code for shapes. */
    private static List<SavedEntry> describe(CheckpointSteps steps, List<CheckpointEntry> entries) {
        List<SavedEntry> described = new ArrayList<>();
        steps.onAll(() -> entries.forEach(entry -> described.add(entry.describe())));
        return described;
    }

    private static long newSaveNumber() {
        return UUID.randomUUID().getLeastSignificantBits();
    }
}
