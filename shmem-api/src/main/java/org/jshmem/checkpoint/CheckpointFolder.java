package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/**
 * A checkpoint's folder. Each save has a subfolder of its own, and counts from the moment its manifest is renamed into
 * place. Files of other names are never touched.
 *
 * <pre>
 * jshmem.manifest
 * save-5f0c9a41d2e7b683/pe-0.data ...
 * </pre>
 */
public record CheckpointFolder(Path path) {
    private static final String MANIFEST = "jshmem.manifest";
    private static final String DRAFT = "jshmem.manifest.new";

    /** The last save that counts, if any. */
    public Optional<Manifest> committed() {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw Fault.badInput("it is a file. Name a folder.");
        }
        Path file = path.resolve(MANIFEST);
        return Files.notExists(file, NOFOLLOW_LINKS)
                ? Optional.empty()
                : Optional.of(Manifest.parse(TextFile.read(file, "manifest", Manifest.MAX_BYTES)));
    }

    /** The number of the save that counts, or 0 if there is none or its manifest cannot be read. */
    public long committedSave() {
        try {
            return committed().map(Manifest::save).orElse(0L);
        } catch (Fault _) {
            return 0;
        }
    }

    public Path subfolder(long save) {
        return path.resolve("save-" + HexFormat.of().toHexDigits(save));
    }

    public Path part(long save, int pe) {
        return subfolder(save).resolve("pe-" + pe + ".data");
    }

    /** Creates this folder and its parents, durably. */
    public void create() throws IOException {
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

    /** Makes a save count, once all its parts are on the disk. */
    public void commit(Manifest manifest) throws IOException {
        sync(subfolder(manifest.save()));
        Path draft = path.resolve(DRAFT);
        Files.deleteIfExists(draft);
        try (FileChannel out = FileChannel.open(draft, CREATE_NEW, WRITE)) {
            Channels.newOutputStream(out).write(manifest.text().getBytes(UTF_8));
            out.force(true);
        }
        sync(path);
        Files.move(draft, path.resolve(MANIFEST), StandardCopyOption.ATOMIC_MOVE);
        sync(path);
    }

    /** Removes one PE's part of a save that a later {@link #commit} has replaced. */
    public void removePart(long save, int pe) throws IOException {
        if (Files.isDirectory(subfolder(save), NOFOLLOW_LINKS)) {
            Files.deleteIfExists(part(save, pe));
        }
    }

    /** Removes every save but the one that counts; while the manifest cannot be read, it removes none. */
    public void sweep() throws IOException {
        Optional<Path> kept;
        try {
            kept = committed().map(manifest -> subfolder(manifest.save()));
        } catch (Fault _) {
            return;
        }
        Files.deleteIfExists(path.resolve(DRAFT));
        for (Path save : children(path, "save-[0-9a-f]{16}")) {
            if (!kept.equals(Optional.of(save)) && Files.isDirectory(save, NOFOLLOW_LINKS)) {
                // A job may have died between its rename and its sync, and a power cut could then undo the rename.
                sync(path);
                remove(save);
            }
        }
    }

    /** Removes the manifest first, so that a kill on the way leaves no checkpoint rather than a damaged one. */
    public void clear() throws IOException {
        Files.deleteIfExists(path.resolve(MANIFEST));
        sweep();
    }

    private static void remove(Path save) throws IOException {
        for (Path part : children(save, "pe-\\d+\\.data")) {
            Files.deleteIfExists(part);
        }
        try {
            Files.delete(save);
        } catch (DirectoryNotEmptyException _) {
            // Someone else's file is in it.
        }
    }

    private static List<Path> children(Path folder, String pattern) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(child -> String.valueOf(child.getFileName()).matches(pattern))
                    .toList();
        }
    }

    private static void sync(Path folder) throws IOException {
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
