package org.jshmem.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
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
 * Lets only the latest writer change a folder's manifest. A lock cannot do that. PE 0 of an earlier attempt may be frozen
 * on a cut-off host while it holds the lock, and may carry on at any time, between any two lines. Two kinds of file
 * stop it:
 *
 * <ul>
 *   <li>A <b>draft</b> is the file that will become the manifest. A writer creates its own draft, and then removes all
 *       others. The manifest changes only by a rename that needs the draft, so a writer that has lost its draft can
 *       change nothing.
 *   <li>A <b>marker</b> is a file that names a restarted attempt. That attempt creates its marker before it looks for
 *       drafts, and every writer looks for markers after it has created its draft. So an earlier attempt either loses
 *       its draft, or sees the marker and stops.
 * </ul>
 */
final class WriterFence {
    private static final String DRAFT = "jshmem.manifest.new";
    private static final String ALL_DRAFTS = Pattern.quote(DRAFT) + "(-\\p{XDigit}{16}-\\p{XDigit}{16}(\\.d)?)?";
    private static final String MARKER = "jshmem.attempt-";

    /** A delete moves the manifest to this name, within a folder that counts as a draft. */
    private static final String DELETED = "deleted";

    private final CheckpointFolder folder;
    private final AttemptId attempt;
    private final String draftPrefix;
    private final Path draft;
    private final Path marker;

    WriterFence(CheckpointFolder folder, AttemptId attempt, long save) {
        this.folder = folder;
        this.attempt = attempt;
        this.draftPrefix = DRAFT + "-" + HexFormat.of().toHexDigits(attempt.run()) + "-";
        this.draft = folder.path().resolve(draftPrefix + HexFormat.of().toHexDigits(save));
        this.marker = folder.path().resolve(MARKER + attempt);
    }

    Path draft() {
        return draft;
    }

    Path marker() {
        return marker;
    }

    /** Keeps this run's earlier attempts from replacing the save that is about to be restored. */
    void fenceOutEarlierAttempts() throws IOException {
        if (attempt.restarts() > 0) {
            try {
                createMarker();
            } finally {
                // This works even if the disk had no room for the marker.
                removeDrafts(Pattern.quote(draftPrefix) + ".*");
            }
        }
    }

    void createDraft() throws IOException {
        createMarker();
        Files.createFile(draft);
    }

    void removeOtherDrafts() throws IOException {
        removeDrafts(ALL_DRAFTS);
    }

    /** Follows {@link #createDraft}. Returns the folder's saves, none of which can be a later writer's. */
    List<Path> fenceOutOtherWriters() throws IOException {
        List<Path> markers = markers();
        removeOtherDrafts();
        List<Path> saves = folder.subfolders();
        // Both lists were made before this check, so they hold nothing of a writer that came later.
        requireInCharge();
        for (Path other : markers) {
            if (!other.equals(marker)) {
                Files.deleteIfExists(other);
            }
        }
        return saves;
    }

    /** A plain removal could not be stopped by a later writer. A rename into a folder can, by removing that folder. */
    void removeManifest() throws IOException {
        Path bin = Files.createDirectory(Path.of(draft + ".d"));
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

    void requireInCharge() throws IOException {
        requireLatestAttempt();
        if (Files.notExists(draft)) {
            throw superseded();
        }
    }

    void requireLatestAttempt() throws IOException {
        for (Path other : markers()) {
            String id = String.valueOf(other.getFileName()).substring(MARKER.length());
            if (AttemptId.parse(id).filter(found -> found.isLaterThan(attempt)).isPresent()) {
                throw superseded();
            }
        }
    }

    static Fault superseded() {
        return Fault.badInput(
                "a restart of this job, or another job, has taken the folder over. Give each job a folder of its own.");
    }

    private void removeDrafts(String pattern) throws IOException {
        List<Path> drafts = CheckpointFolder.children(folder.path(), pattern);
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

    private void createMarker() throws IOException {
        if (attempt.restarts() > 0) {
            CheckpointFolder.touch(marker);
        }
    }

    private List<Path> markers() throws IOException {
        return CheckpointFolder.children(folder.path(), Pattern.quote(MARKER) + "\\p{XDigit}{16}-\\d+");
    }
}
