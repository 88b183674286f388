package org.jshmem.monitoring.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jshmem.mca.files.SharedFolders;

/** Writes a text file under another name and then renames it, so that a failure leaves the earlier file as it was. */
public final class AtomicFileWriter {
    /** Produces the text. */
    public interface Content {
        void writeTo(Writer out) throws IOException;
    }

    private AtomicFileWriter() {}

    public static void write(Path path, Content content) throws IOException {
        Path draft = draftOf(path);
        try {
            // Not a channel: after a failure the writing thread may have been interrupted.
            try (Writer out = new BufferedWriter(new OutputStreamWriter(new FileOutputStream(draft.toFile()), UTF_8))) {
                content.writeTo(out);
            }
            Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Throws what {@link #write} would, as far as can be known now, and changes nothing. */
    public static void requireWritable(Path path) throws IOException {
        // Another host may have only just made the folder.
        SharedFolders.refresh(path.toAbsolutePath().resolveSibling(""));
        if (Files.isDirectory(path)) {
            throw new IOException("it is a folder");
        }
        if (Files.exists(path) && !Files.isWritable(path)) {
            throw new AccessDeniedException(path.toString());
        }
        Path draft = draftOf(path);
        try {
            Files.write(draft, new byte[1]);
        } finally {
            if (Files.exists(draft)) {
                Files.delete(draft);
            }
        }
    }

    /** Why a write failed, for people: some of the JDK's messages are only the path. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "its folder does not exist";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> String.valueOf(failure.getMessage());
        };
    }

    private static Path draftOf(Path path) {
        return Path.of(path + ".part");
    }
}
