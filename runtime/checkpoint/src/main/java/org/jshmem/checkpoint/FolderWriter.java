package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.mca.errors.Fault;

/**
 * PE 0's changes to a folder in one save or delete. A PE 0 of an earlier attempt may be frozen between any two of these
 * lines, with the lock, and carry on at any time. So safety rests on three rules, and not on the lock:
 *
 * <ol>
 *   <li>A writer first creates its <b>draft</b>, and then removes all others. The manifest changes only by a rename that
 *       needs the draft, so a writer that has lost its draft changes nothing.
 *   <li>A restarted job leaves a <b>marker</b> before it looks for drafts, and a writer looks for markers after it has
 *       made its draft. So an earlier attempt either loses its draft, or sees the marker and stops.
 *   <li>A writer removes only what it had listed before it last found itself in charge, which is never a successor's.
 * </ol>
 */
final class FolderWriter implements AutoCloseable {
    private static final String DRAFT = "jshmem.manifest.new";
    private static final String ALL_DRAFTS = Pattern.quote(DRAFT) + "(-\\p{XDigit}{16}-\\p{XDigit}{16}(\\.d)?)?";
    private static final String MARKER = "jshmem.attempt-";

    /** What a delete moves the manifest to, within a folder that counts as a draft. */
    private static final String DELETED = "deleted";

    private final CheckpointFolder folder;
    private final AttemptId attempt;
    private final long save;
    private final Path draft;
    private final FolderLock lock;
    private List<Path> earlierSaves = List.of();
    private long replaced;
    private boolean mayCount;

    FolderWriter(CheckpointFolder folder, AttemptId attempt, long save) {
        this.folder = folder;
        this.attempt = attempt;
        this.save = save;
        this.draft = folder.path().resolve(draftPrefix() + HexFormat.of().toHexDigits(save));
        this.lock = new FolderLock(folder);
    }

    /** Before a restore: keeps this run's earlier attempts from replacing the save that is about to be read. */
    void shutOutEarlierAttempts() {
        if (attempt.restarts() > 0) {
            try {
                folder.create();
                try {
                    mark();
                } finally {
                    // This needs no room on the disk.
                    revoke(Pattern.quote(draftPrefix()) + ".*");
                }
            } catch (IOException _) {
                // The folder is one to read from, which no attempt can change.
            }
        }
    }

    /** Takes charge, removes what failed saves have left, and makes the new save's subfolder. */
    void beginSave() throws IOException {
        folder.create();
        fenceOutOtherWriters();
        for (Path leftover : leftovers()) {
            // A job may have died between its rename and its sync, and a power cut could then undo the rename.
            CheckpointFolder.sync(folder.path());
            CheckpointFolder.remove(leftover);
        }
        Files.createDirectory(folder.subfolder(save));
    }

    /** The number of the save that {@link #commit} replaces, or 0. */
    long replaced() {
        return replaced;
    }

    /** Makes the save count, once all its parts are on the disk. */
    void commit(Manifest manifest) throws IOException {
        try {
            CheckpointFolder.sync(folder.subfolder(save));
            try (FileChannel out = FileChannel.open(draft, WRITE, NOFOLLOW_LINKS)) {
                Channels.newOutputStream(out).write(manifest.text().getBytes(UTF_8));
                out.force(true);
            }
            CheckpointFolder.sync(folder.path());
            mayCount = true;
            Files.move(draft, folder.manifest(), StandardCopyOption.ATOMIC_MOVE);
        } catch (NoSuchFileException _) {
            throw superseded();
        }
        CheckpointFolder.sync(folder.path());
    }

    /** After a commit. */
    void removeEarlierSaves() throws IOException {
        for (Path earlier : earlierSaves) {
            CheckpointFolder.remove(earlier);
        }
    }

    /** After a failure. A save whose rename was tried stays, for the next writer to judge by the manifest. */
    void removeFailedSave() throws IOException {
        if (!mayCount) {
            CheckpointFolder.remove(folder.subfolder(save));
        }
    }

    /** Removes the manifest first, so that a kill on the way leaves no checkpoint rather than a damaged one. */
    void delete() throws IOException {
        try {
            fenceOutOtherWriters();
            removeManifest();
        } catch (IOException _) {
            // A delete must work on a disk that is too full for a draft or a folder.
            earlierSaves = folder.subfolders();
            requireLatestAttempt();
            Files.deleteIfExists(folder.manifest());
        }
        CheckpointFolder.sync(folder.path());
        removeEarlierSaves();
        Files.deleteIfExists(marker());
        lock.discard();
    }

    @Override
    public void close() {
        try (lock) {
            Files.deleteIfExists(draft);
        } catch (IOException _) {
            // The next writer removes it.
        }
    }

    private void fenceOutOtherWriters() throws IOException {
        lock.acquire(attempt.restarts() > 0);
        try {
            announce();
        } catch (IOException _) {
            removeLeftoversWithoutDraft();
            announce();
        }
        List<Path> markers = markers();
        revoke(ALL_DRAFTS);
        earlierSaves = folder.subfolders();
        requireInCharge();
        for (Path other : markers) {
            if (!other.equals(marker())) {
                Files.deleteIfExists(other);
            }
        }
    }

    private void announce() throws IOException {
        mark();
        Files.createFile(draft);
    }

    /** For a disk with no room for even an empty file. Once its draft is gone, a listed save cannot come to count. */
    private void removeLeftoversWithoutDraft() throws IOException {
        List<Path> saves = folder.subfolders();
        revoke(ALL_DRAFTS);
        Path kept = folder.subfolder(folder.committed().map(Manifest::save).orElse(0L));
        CheckpointFolder.sync(folder.path());
        for (Path other : saves) {
            if (!other.equals(kept)) {
                CheckpointFolder.remove(other);
            }
        }
    }

    /** All earlier saves but the one that counts; while the manifest cannot be read, none. */
    private List<Path> leftovers() throws IOException {
        try {
            replaced = folder.committed().map(Manifest::save).orElse(0L);
        } catch (Fault _) {
            return List.of();
        }
        requireInCharge();
        return earlierSaves.stream()
                .filter(earlier -> !earlier.equals(folder.subfolder(replaced)))
                .toList();
    }

    /** No removal can be made to depend on another file, but a rename into a folder depends on that folder. */
    private void removeManifest() throws IOException {
        Path bin = Path.of(draft + ".d");
        Files.createDirectory(bin);
        try {
            requireInCharge();
            if (Files.exists(folder.manifest(), NOFOLLOW_LINKS)) {
                Files.move(folder.manifest(), bin.resolve(DELETED), StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (NoSuchFileException _) {
            throw superseded();
        } finally {
            removeDraft(bin);
        }
    }

    private void revoke(String draftPattern) throws IOException {
        List<Path> drafts = CheckpointFolder.children(folder.path(), draftPattern);
        requireLatestAttempt();
        for (Path other : drafts) {
            if (!other.equals(draft)) {
                removeDraft(other);
            }
        }
    }

    private static void removeDraft(Path draft) throws IOException {
        try {
            Files.deleteIfExists(draft);
        } catch (DirectoryNotEmptyException _) {
            Files.deleteIfExists(draft.resolve(DELETED));
            Files.deleteIfExists(draft);
        }
    }

    private void requireInCharge() throws IOException {
        requireLatestAttempt();
        if (Files.notExists(draft)) {
            throw superseded();
        }
    }

    private void requireLatestAttempt() throws IOException {
        for (Path marker : markers()) {
            String id = String.valueOf(marker.getFileName()).substring(MARKER.length());
            if (AttemptId.parse(id).filter(other -> other.isLaterThan(attempt)).isPresent()) {
                throw superseded();
            }
        }
    }

    private void mark() throws IOException {
        if (attempt.restarts() > 0) {
            Files.newByteChannel(marker(), CREATE, WRITE, NOFOLLOW_LINKS).close();
        }
    }

    private List<Path> markers() throws IOException {
        return CheckpointFolder.children(folder.path(), Pattern.quote(MARKER) + "\\p{XDigit}{16}-\\d+");
    }

    private Path marker() {
        return folder.path().resolve(MARKER + attempt);
    }

    private String draftPrefix() {
        return DRAFT + "-" + HexFormat.of().toHexDigits(attempt.run()) + "-";
    }

    private static Fault superseded() {
        return Fault.badInput(
                "a restart of this job, or another job, has taken the folder over. Give each job a folder of its own.");
    }
}
