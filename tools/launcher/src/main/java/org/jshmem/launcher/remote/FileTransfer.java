package org.jshmem.launcher.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.launcher.remote.HelperMessage.HelperMessageKind;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;

/** Files that cross a {@link HelperChannel}: programs on the way out, and output files on the way back. An instance receives them. */
final class FileTransfer implements AutoCloseable {
    /** The most that one class path entry may hold if it has to be carried. */
    static final long MAX_ENTRY_BYTES = 1L << 30;

    private static final int CHUNK = 48 << 10;

    private final Path folder;
    private OutputStream current = OutputStream.nullOutputStream();

    FileTransfer(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    /** Sends a file, or all files below a folder, under the given relative name. */
    static void send(HelperChannel channel, Path source, Path name, long maxBytes) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(source, FileVisitOption.FOLLOW_LINKS)) {
            files = all.filter(Files::isRegularFile).toList();
        }
        if (files.stream().mapToLong(file -> file.toFile().length()).sum() > maxBytes) {
            throw new IOException(source + " is over the limit of " + ValueFormats.bytes(maxBytes)
                    + " for carrying; copy it there, or name a smaller class path");
        }
        for (Path file : files) {
            channel.send(HelperMessage.of(
                    HelperMessageKind.FILE,
                    0,
                    name.resolve(source.relativize(file)).toString()));
            try (InputStream in = Files.newInputStream(file)) {
                for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
                    channel.send(new HelperMessage(HelperMessageKind.BYTES, 0, chunk));
                }
            }
        }
    }

    /** Takes a FILE or BYTES message. */
    void receive(HelperMessage message) throws IOException {
        if (message.kind() == HelperMessageKind.BYTES) {
            current.write(message.data());
            return;
        }
        Path file = folder.resolve(message.text()).normalize();
        if (!file.startsWith(folder) || file.equals(folder)) {
            throw new IOException("the file name " + TextFile.excerpt(message.text()) + " leads out of " + folder);
        }
        close();
        Files.createDirectories(file.resolveSibling(""));
        current = Files.newOutputStream(file);
    }

    @Override
    public void close() throws IOException {
        current.close();
    }
}
