package org.jshmem.checkpoint;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/**
 * A checkpoint's folder. Each save has a subfolder of its own, and counts from the moment its manifest is renamed into
 * place. Files of other names are never touched. Only a {@link FolderWriter} changes what counts.
 *
 * <pre>
 * jshmem.manifest
 * save-5f0c9a41d2e7b683/pe-0.data ...
 * </pre>
 */
public record CheckpointFolder(Path path) {
    static final String MUST_BE_SHARED = "All PEs must name one folder, on a file system that their hosts share.";

    Path manifest() {
        return path.resolve("jshmem.manifest");
    }

    /** The last save that counts, if any. */
    Optional<Manifest> committed() {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw Fault.badInput("it is a file. Name a folder.");
        }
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
            if (Files.exists(path)) {
                throw Fault.badInput(path + " is a file. Name a folder.");
            }
            new CheckpointFolder(parent).create();
            Files.createDirectories(path);
            sync(parent);
        }
    }

    /** Removes one PE's part of a save that a later one has replaced. */
    void removePart(long save, int pe) throws IOException {
        if (Files.isDirectory(subfolder(save), NOFOLLOW_LINKS)) {
            BackgroundRemoval.remove(part(save, pe));
        }
    }

    /** Removes a save that can never count again. */
    static void remove(Path subfolder) throws IOException {
        try {
            if (Files.isDirectory(subfolder, NOFOLLOW_LINKS)) {
                for (Path part : children(subfolder, "pe-\\d+\\.data")) {
                    Files.deleteIfExists(part);
                }
                Files.delete(subfolder);
            }
        } catch (DirectoryNotEmptyException | NoSuchFileException _) {
            // Someone else's file is in it, or a PE of an earlier attempt is at work on it.
        }
    }

    static List<Path> children(Path folder, String pattern) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(child -> String.valueOf(child.getFileName()).matches(pattern))
                    .toList();
        }
    }

    static void sync(Path folder) throws IOException {
        FileChannel channel;
        try {
            channel = FileChannel.open(folder);
        } catch (IOException _) {
            // Windows cannot open a folder, and a parent may be closed to reading.
            return;
        }
        try (channel) {
            channel.force(true);
        }
    }
}
