package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.mca.files.SharedFolders;
import org.jspecify.annotations.Nullable;

/**
 * Makes PE 0's changes to a folder in one save, restore or delete. The job may be killed between any two of them, and
 * the folder then holds either a whole checkpoint, or no manifest and only data that is marked as unfinished.
 */
final class FolderWriter implements AutoCloseable {
    private final CheckpointFolder folder;
    private final FolderLocks locks;
    private final WriterFence fence;
    private final long save;
    private FolderLocks.@Nullable HeldLock lock;

    /** A writer removes only these, so one that has been frozen never removes its successor's save. */
    private List<Path> earlierSaves = List.of();

    private long replaced;
    private boolean renameTried;

    FolderWriter(CheckpointFolder folder, FolderLocks locks, long save) {
        this.folder = folder;
        this.locks = locks;
        this.fence = new WriterFence(folder, locks.attempt(), save);
        this.save = save;
    }

    /** Takes the folder for this job, and returns the manifest of the save to restore. */
    Optional<Manifest> beginRestore() throws IOException {
        folder.requireReachable();
        try {
            folder.create();
            try {
                fence.fenceOutEarlierAttempts();
            } finally {
                lock();
            }
        } catch (IOException _) {
            // A checkpoint can be restored from a folder that is read-only or full.
        }
        folder.requireNoDataWithoutManifest();
        Optional<Manifest> manifest = folder.committed();
        if (lock != null) {
            lock.knownSave = manifest.map(Manifest::save).orElse(0L);
            // The job that saved it may have been killed before it could remove the mark.
            manifest.ifPresent(
                    found -> Quietly.delete(CheckpointFolder.unfinishedMark(folder.subfolder(found.save()))));
        }
        return manifest;
    }

    /** Takes the folder for this job, removes what failed saves have left, and makes the new save's subfolder. */
    void beginSave() throws IOException {
        folder.requireReachable();
        folder.create();
        lock();
        folder.requireNoDataWithoutManifest();
        fenceOutOtherWriters();
        Long current = currentSave();
        if (current != null) {
            replaced = current;
            fence.requireInCharge();
            removeAllBut(current, earlierSaves);
        }
        Path subfolder = Files.createDirectory(folder.subfolder(save));
        if (replaced == 0) {
            // There is no manifest to show that this data is unfinished, so a mark must reach the disk before it.
            CheckpointFolder.touch(CheckpointFolder.unfinishedMark(subfolder));
            SharedFolders.sync(subfolder);
        }
    }

    /** The number of the save that {@link #commit} replaces, or 0. */
    long replaced() {
        return replaced;
    }

    /** Makes the save count, once all its parts are on the disk. */
    void commit(Manifest manifest) throws IOException {
        FolderLocks.HeldLock held = Objects.requireNonNull(lock);
        try {
            SharedFolders.sync(folder.subfolder(save));
            writeDraft(manifest.text());
            SharedFolders.sync(folder.path());
            renameTried = true;
            held.knownSave = null;
            Files.move(fence.draft(), folder.manifest(), ATOMIC_MOVE);
            held.knownSave = save;
        } catch (NoSuchFileException _) {
            throw WriterFence.superseded();
        }
        SharedFolders.sync(folder.path());
        Quietly.delete(CheckpointFolder.unfinishedMark(folder.subfolder(save)));
    }

    void removeEarlierSaves() throws IOException {
        for (Path earlier : earlierSaves) {
            CheckpointFolder.remove(earlier);
        }
    }

    /** A rename that reported a failure may still have happened. Such a save stays, and the next writer decides. */
    void removeFailedSave() throws IOException {
        if (!renameTried) {
            CheckpointFolder.remove(folder.subfolder(save));
        }
    }

    /** Marks the data as unfinished, then removes the manifest, and then the data. */
    void delete() throws IOException {
        folder.requireReachable();
        if (Files.notExists(folder.path())) {
            return;
        }
        try {
            lock();
            fenceOutOtherWriters();
            markEarlierSaves();
            fence.removeManifest();
        } catch (IOException _) {
            removeManifestOnFullDisk();
        }
        SharedFolders.sync(folder.path());
        removeEarlierSaves();
        Files.deleteIfExists(fence.marker());
        if (lock != null) {
            locks.discard(folder.lockFile(), lock);
        }
    }

    /** Removes the draft if it is still there. */
    @Override
    public void close() {
        Quietly.delete(fence.draft());
    }

    private void lock() throws IOException {
        fence.requireLatestAttempt();
        lock = locks.acquire(folder.lockFile());
    }

    private void fenceOutOtherWriters() throws IOException {
        requireNoOtherJobsSave();
        try {
            fence.createDraft();
        } catch (IOException _) {
            // The disk may have no room for even an empty file. A listed save cannot come to count without its draft.
            List<Path> saves = folder.subfolders();
            fence.removeOtherDrafts();
            removeAllBut(folder.committed().map(Manifest::save).orElse(0L), saves);
            fence.createDraft();
        }
        earlierSaves = fence.fenceOutOtherWriters();
    }

    /** This notices a second job where locks do not reach other hosts. */
    private void requireNoOtherJobsSave() {
        Long known = Objects.requireNonNull(lock).knownSave;
        Long current = currentSave();
        if (known != null && current != null && current != 0 && !current.equals(known)) {
            throw Fault.badInput(
                    "another job has saved there since this one last did. Give each job a folder of its own.");
        }
    }

    /** The number of the save that counts: 0 for none, and null if the manifest cannot be read. */
    private @Nullable Long currentSave() {
        try {
            return folder.committed().map(Manifest::save).orElse(0L);
        } catch (Fault _) {
            return null;
        }
    }

    private void removeAllBut(long kept, List<Path> saves) throws IOException {
        for (Path leftover : saves) {
            if (!leftover.equals(folder.subfolder(kept))) {
                // A job may have died between its rename and its sync, and a power cut could then undo the rename.
                SharedFolders.sync(folder.path());
                CheckpointFolder.remove(leftover);
            }
        }
    }

    private void writeDraft(String text) throws IOException {
        try (FileChannel out = FileChannel.open(fence.draft(), WRITE, NOFOLLOW_LINKS)) {
            Channels.newOutputStream(out).write(text.getBytes(UTF_8));
            out.force(true);
        }
        if (!Files.readString(fence.draft()).equals(text)) {
            throw Fault.badInput(
                    fence.draft() + " does not read back as it was written. Use a folder on another file system.");
        }
    }

    private void markEarlierSaves() throws IOException {
        for (Path earlier : earlierSaves) {
            if (Files.isDirectory(earlier)) {
                CheckpointFolder.touch(CheckpointFolder.unfinishedMark(earlier));
                SharedFolders.sync(earlier);
            }
        }
    }

    /** This creates no file: the manifest itself becomes the mark of its save. */
    private void removeManifestOnFullDisk() throws IOException {
        earlierSaves = folder.subfolders();
        long current = Objects.requireNonNullElse(currentSave(), 0L);
        fence.requireLatestAttempt();
        removeAllBut(current, earlierSaves);
        if (Files.isDirectory(folder.subfolder(current))) {
            Files.move(folder.manifest(), CheckpointFolder.unfinishedMark(folder.subfolder(current)), ATOMIC_MOVE);
        } else {
            Files.deleteIfExists(folder.manifest());
        }
    }
}
