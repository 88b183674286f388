package org.jshmem.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.files.SharedFolders;
import org.jshmem.mca.text.TextFile;

/**
 * A checkpoint's folder. Each save has a subfolder of its own, and counts from the moment its manifest is renamed into
 * place. Files of other names are never touched. Only a {@link FolderWriter} changes what counts.
 *
 * <pre>
 * jshmem.manifest
 * jshmem.lock
 * save-5f0c9a41d2e7b683/pe-0.data ...
 * save-5f0c9a41d2e7b683/unfinished       (only during the folder's first save, and during a delete)
 * </pre>
 */
public record CheckpointFolder(Path path) {
    static final String MUST_BE_SHARED = "All PEs must name one folder, on a file system that their hosts share.";

    Path manifest() {
        return path.resolve("jshmem.manifest");
    }

    Path lockFile() {
        return path.resolve("jshmem.lock");
    }

    static Path unfinishedMark(Path subfolder) {
        return subfolder.resolve("unfinished");
    }

    /** Brings this host's view of the folder up to date. The folder may be absent, but nothing may be in its way. */
    void requireReachable() {
        SharedFolders.refresh(path);
        Path nearest = path;
        while (nearest != null && !Files.exists(nearest, NOFOLLOW_LINKS)) {
            nearest = nearest.getParent();
        }
        if (nearest != null && !Files.isDirectory(nearest)) {
            throw Fault.badInput(nearest
                    + (Files.exists(nearest)
                            ? " is a file. Name a folder."
                            : " is a link to a place that cannot be reached. Mount that place, or remove the link."));
        }
    }

    /** Refuses what looks like a checkpoint that was copied in part, which the next save would remove. */
    void requireNoDataWithoutManifest() throws IOException {
        if (Files.notExists(manifest(), NOFOLLOW_LINKS) && Files.exists(path)) {
            for (Path subfolder : subfolders()) {
                List<Path> files = children(subfolder, ".*");
                if (!files.isEmpty() && !files.contains(unfinishedMark(subfolder))) {
                    throw Fault.badInput(subfolder + " holds saved data, but " + manifest() + " is missing."
                            + " Copy the manifest too, or remove that data to start afresh.");
                }
            }
        }
    }

    /** The last save that counts, if any. */
    Optional<Manifest> committed() {
        requireReachable();
        return Files.notExists(manifest(), NOFOLLOW_LINKS)
                ? Optional.empty()
                : Optional.of(Manifest.parse(TextFile.read(manifest(), "manifest", Manifest.MAX_BYTES)));
    }

    Path subfolder(long save) {
        return path.resolve("save-" + HexFormat.of().toHexDigits(save));
    }

    Path part(long save, int pe) {
        return subfolder(save).resolve("pe-" + pe + ".data");
    }

    List<Path> subfolders() throws IOException {
        return children(path, "save-[0-9a-f]{16}");
    }

    /** Creates this folder and its parents, durably. */
    void create() throws IOException {
        Path parent = path.getParent();
        if (!Files.isDirectory(path) && parent != null) {
            new CheckpointFolder(parent).create();
            Files.createDirectories(path);
            SharedFolders.sync(parent);
        }
    }

    /** Removes one PE's part of a save that a later one has replaced. */
    void removePart(long save, int pe) throws IOException {
        if (Files.isDirectory(subfolder(save), NOFOLLOW_LINKS)) {
            BackgroundRemoval.remove(part(save, pe));
        }
    }

    /** Removes a save that can never count again. Its mark goes last. */
    static void remove(Path subfolder) throws IOException {
        try {
            if (Files.isDirectory(subfolder, NOFOLLOW_LINKS)) {
                for (Path part : children(subfolder, "pe-\\d+\\.data")) {
                    Files.deleteIfExists(part);
                }
                Files.deleteIfExists(unfinishedMark(subfolder));
                try {
                    Files.delete(subfolder);
                } catch (DirectoryNotEmptyException _) {
                    // Someone else's file is in it, or a PE of an earlier attempt is still writing there.
                    touch(unfinishedMark(subfolder));
                }
            }
        } catch (NoSuchFileException _) {
            // An earlier attempt has removed it meanwhile.
        }
    }

    static List<Path> children(Path folder, String pattern) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(child -> String.valueOf(child.getFileName()).matches(pattern))
                    .toList();
        }
    }

    /** Creates an empty file, unless it is there. */
    static void touch(Path file) throws IOException {
        Files.newByteChannel(file, CREATE, WRITE, NOFOLLOW_LINKS).close();
    }
}
