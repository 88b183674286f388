package org.jshmem.tasks.journal;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.mca.files.SharedFolders;

/** One PE's file of results for one call. Each method returns once its change is on the disk. */
public final class JournalWriter {
    /** A file this small is not worth writing afresh. */
    private static final long SLACK_BYTES = 4096;

    private final Path folder;
    private final JournalHeader header;
    private final String mark;
    private Path file;
    private long size;
    private long sizeWhenFresh;

    /** The folder is the attempt's own, and the mark is the call's. No file is made until there are results. */
    public JournalWriter(Path folder, JournalHeader header, String mark) {
        this.mark = mark;
        this.folder = folder;
        this.header = header;
        this.file = folder.resolve(JournalFolder.newFileName(header.call(), mark));
    }

    public void append(List<ResultRun> runs) throws IOException {
        if (runs.isEmpty()) {
            return;
        }
        boolean isNew = size == 0;
        // It is opened by name each time, so a PE whose folder a later attempt has taken away writes no more.
        try (FileOutputStream stream = new FileOutputStream(file.toFile(), true)) {
            OutputStream out = new BufferedOutputStream(stream, 64 << 10);
            if (isNew) {
                out.write(header.line());
            }
            long tag = header.tag();
            for (ResultRun run : runs) {
                size += JournalRecords.write(out, tag, run);
            }
            out.flush();
            stream.getChannel().force(false);
        }
        if (isNew) {
            sizeWhenFresh = size;
            SharedFolders.sync(folder);
        }
    }

    /** Whether the file has more than doubled since it was begun. */
    public boolean hasDoubled() {
        return size > 2 * sizeWhenFresh + SLACK_BYTES;
    }

    /** Writes a new file, and then removes the old one. */
    public void replace(List<ResultRun> runs) throws IOException {
        Path old = size > 0 ? file : null;
        file = folder.resolve(JournalFolder.newFileName(header.call(), mark));
        size = 0;
        append(runs);
        if (old != null) {
            Files.deleteIfExists(old);
        }
    }
}
