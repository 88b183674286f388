package org.jshmem.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jshmem.ReduceOp;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jspecify.annotations.Nullable;

/**
 * Text files that the PEs of a team read or write together. All PEs name the same regular file, which on several hosts
 * takes a shared file system. OpenSHMEM has no counterpart.
 *
 * {@snippet :
 * try (Stream<String> lines = SharedFiles.lines(shmem.world(), Path.of("server.log"))) {
 *     Iterable<String> errors = lines.filter(line -> line.contains("ERROR"))::iterator;
 *     SharedFiles.write(shmem.world(), Path.of("errors.log"), errors);
 * }
 * }
 */
public final class SharedFiles {
    private SharedFiles() {}

    /**
     * Shares out the lines of a UTF-8 file: each goes to exactly one PE, in PE order, and the PEs get about as many bytes
     * each. LF, CRLF or CR ends a line, as for {@link java.nio.file.Files#lines}, and a byte-order mark at the file's
     * start is dropped. Collective, but reading the stream is not.
     *
     * @param team the PEs that share the file
     * @param path the file, which must not be changed in place until the stream has been read
     * @return this PE's lines, which may be none. They are read as they are used. Close the stream, or read it to its end
     * @throws ShmemException on all PEs, if one cannot read the file or any of it is not UTF-8
     */
    public static Stream<String> lines(Team team, Path path) {
        TeamInputFile file = TeamInputFile.open(team, path);
        LineShare share = new LineShare(file);
        file.step(() -> share.locate(team.myPe(), team.nPes()));
        return share.lines();
    }

    /**
     * Writes all PEs' lines in PE order, in UTF-8, each ended by LF. Collective; on return the file is in place. It
     * replaces an earlier file whole or not at all, so it may be the file that the lines come from.
     *
     * @param team the PEs that write
     * @param path the file, in a folder that exists
     * @param lines this PE's lines, which are iterated once and not kept in memory
     * @throws ShmemException on all PEs, if one cannot write or its {@code lines} throws
     */
    public static void write(Team team, Path path, Iterable<? extends CharSequence> lines) {
        try (TeamOutputFile file = TeamOutputFile.create(team, path);
                LineSpool spool = new LineSpool()) {
            // PE 0 alone knows where its part starts before the others have counted their bytes.
            boolean first = team.myPe() == 0;
            file.step(() -> spool.fill(
                    first
                            ? file.openDraft()
                            : FileChannel.open(file.scratch(), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE),
                    lines));
            long start = team.exscan(ReduceOp.SUM, spool.bytes);
            file.commit(draft -> {
                if (!first) {
                    spool.copyTo(draft.position(start));
                }
            });
        }
    }

    /** One PE's encoded lines, in a file. */
    private static final class LineSpool implements AutoCloseable {
        private @Nullable FileChannel channel;
        private long bytes;

        void fill(FileChannel empty, Iterable<? extends CharSequence> lines) throws IOException {
            channel = empty;
            Writer out = new BufferedWriter(Channels.newWriter(empty, UTF_8));
            try {
                for (CharSequence line : Objects.requireNonNull(lines, "lines")) {
                    out.append(Objects.requireNonNull(line, "a line is null")).append('\n');
                }
                out.flush();
            } catch (CharacterCodingException e) {
                throw new IOException("a line holds half of a surrogate pair, which UTF-8 cannot encode", e);
            }
            bytes = empty.position();
        }

        void copyTo(FileChannel draft) throws IOException {
            FileChannel source = Objects.requireNonNull(channel).position(0);
            Channels.newInputStream(source).transferTo(Channels.newOutputStream(draft));
        }

        @Override
        public void close() {
            try {
                if (channel != null) {
                    channel.close();
                }
            } catch (IOException _) {
                // Its bytes are on disk in the file, or the write has failed already.
            }
        }
    }
}
