package org.jshmem.checkpoint;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.LongStream;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;

/** A checkpoint's save, restore and delete, in the order of their {@link CheckpointSteps}. All are collective. */
public record CheckpointCalls(CheckpointPe pe, CheckpointFolder folder) {
    public void save(long step, List<CheckpointEntry> entries) {
        CheckpointSteps steps = new CheckpointSteps(pe, folder, CollectiveCall.CHECKPOINT_SAVE);
        var _ = steps.asOneCall(() -> {
            List<SavedEntry> described = describe(steps, entries);
            steps.requireSameEntries(step, described);
            requireReplicasEqual(steps, entries);
            requireExactCovers(steps, entries);
            long save = steps.fromCoordinator(steps.isCoordinator() ? newName() : 0);
            FolderWriter writer = writer(save);
            try {
                steps.onCoordinator(writer::beginSave);
                LongStream.Builder numbers = LongStream.builder();
                steps.onAll(() -> writePart(save, entries, numbers));
                List<long[]> parts = steps.fromAll(numbers.build().toArray());
                commit(steps, writer, new Manifest(Manifest.VERSION, save, step, pe.jobPes(), described, parts));
            } catch (Fault failure) {
                steps.tidyUp(() -> {
                    try (writer) {
                        writer.removeFailedSave();
                    }
                });
                throw failure;
            } finally {
                if (steps.isCoordinator()) {
                    writer.close();
                }
            }
            return true;
        });
    }

    public OptionalLong restore(List<CheckpointEntry> entries) {
        CheckpointSteps steps = new CheckpointSteps(pe, folder, CollectiveCall.CHECKPOINT_RESTORE);
        return steps.asOneCall(() -> {
            steps.requireSameEntries(0, describe(steps, entries));
            Manifest manifest = committed(steps);
            if (manifest == null) {
                steps.onAll(this::requireNoCheckpoint);
                return OptionalLong.empty();
            }
            steps.onCoordinator(() -> manifest.requireFits(pe.jobPes(), entries));
            requireExactCovers(steps, entries);
            try (SaveReader save = new SaveReader(folder, manifest, entries, pe.rank(), pe.jobPes())) {
                steps.onAll(save::verify);
                load(steps, save, entries);
            }
            return OptionalLong.of(manifest.step());
        });
    }

    public void delete() {
        CheckpointSteps steps = new CheckpointSteps(pe, folder, CollectiveCall.CHECKPOINT_DELETE);
        var _ = steps.asOneCall(() -> {
            pe.world.sync(CollectiveCall.CHECKPOINT_DELETE);
            steps.onCoordinator(() -> {
                if (Files.isDirectory(folder.path())) {
                    try (FolderWriter writer = writer(newName())) {
                        writer.delete();
                    }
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
                List<ElementBox> boxes = new ArrayList<>();
                for (long[] corners : all) {
                    boxes.add(ElementBox.of(Arrays.copyOfRange(corners, at, at + own.get(n).length)));
                }
                distributed.get(n).requireExactCover(boxes, pe.rank());
            }
        });
    }

    /** Creates this PE's file, and returns once it is on the disk. */
    private void writePart(long save, List<CheckpointEntry> entries, LongStream.Builder numbers) throws IOException {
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
        }
    }

    private void commit(CheckpointSteps steps, FolderWriter writer, Manifest manifest) {
        steps.onCoordinator(() -> {
            manifest.requireWithinLimits();
            writer.commit(manifest);
        });
        // Removing a large file is slow, so the PEs share that work. The coordinator reports whatever stays.
        long replaced = steps.fromCoordinator(writer.replaced());
        var _ = steps.firstFailure(() -> folder.removePart(replaced, pe.rank()));
        // It closes within the step, lest a PE go on to another job's save while the coordinator still holds the lock.
        steps.tidyUp(() -> {
            try (writer) {
                writer.removeEarlierSaves();
            }
        });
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
    private @Nullable Manifest committed(CheckpointSteps steps) {
        StringBuilder found = new StringBuilder();
        steps.onCoordinator(() -> {
            writer(0).shutOutEarlierAttempts();
            folder.committed().map(Manifest::text).ifPresent(found::append);
        });
        String text = steps.fromCoordinator(found.toString());
        return text.isEmpty() ? null : Manifest.parse(new TextFile("the manifest", text));
    }

    private void requireNoCheckpoint() {
        if (folder.committed().isPresent()) {
            throw Fault.badInput("it finds a checkpoint where " + pe.environment.name(0) + " finds none. "
                    + CheckpointFolder.MUST_BE_SHARED);
        }
    }

    private FolderWriter writer(long save) {
        return new FolderWriter(folder, AttemptId.ofProcess(), save);
    }

    /** A step of its own, since it asks the program's code for shapes. */
    private static List<SavedEntry> describe(CheckpointSteps steps, List<CheckpointEntry> entries) {
        List<SavedEntry> described = new ArrayList<>();
        steps.onAll(() -> entries.forEach(entry -> described.add(entry.describe())));
        return described;
    }

    private static long newName() {
        return UUID.randomUUID().getLeastSignificantBits();
    }
}
