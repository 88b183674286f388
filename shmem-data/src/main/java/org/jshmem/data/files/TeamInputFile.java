package org.jshmem.data.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jshmem.ReduceOp;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;
import org.jspecify.annotations.Nullable;

/** A regular file that every PE of a team has open for reading, and sees with the same bytes. */
public final class TeamInputFile implements AutoCloseable {
    private static final String ONE_FILE = ". All PEs must name one file, which must not change while they read it.";

    private final CompoundCall call;
    private final Team team;
    private final String task;
    private @Nullable UninterruptibleFile file;
    private long size;

    /** Of the file's path and time of change. PEs with the same one read the same bytes. */
    private long fingerprint;

    private TeamInputFile(CompoundCall call, Team team, Path path) {
        this.call = call;
        this.team = team;
        this.task = "read " + path.toAbsolutePath();
    }

    /** Collective, within an open call, such as that of {@link SharedPaths#openCall}. */
    public static TeamInputFile open(CompoundCall call, Team team, Path path) {
        TeamInputFile file = new TeamInputFile(call, team, path);
        file.step(() -> file.openHere(path));
        long first = team.broadcastLong(file.size, 0);
        file.step(() -> {
            if (file.size != first) {
                throw new IOException("it has " + file.size + " bytes here and " + first + " on PE 0" + ONE_FILE);
            }
        });
        file.requireEqualCopies();
        return file;
    }

    public long size() {
        return size;
    }

    /** Completes "cannot ...". */
    String task() {
        return task;
    }

    /** Collective: runs work that fails on all PEs if it fails on one, and closes the file if it does. */
    public void step(CompoundCall.LocalWork work) {
        try {
            call.onEveryPe(task, work);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Fills the rest of a buffer. */
    public void read(ByteBuffer buffer, long position) throws IOException {
        Objects.requireNonNull(file).read(buffer, position);
    }

    /** A copy of at most {@code count} bytes: fewer at the file's end. */
    public ByteBuffer bytes(long position, int count) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(Math.clamp(size - position, 0, count));
        read(buffer, position);
        return buffer.flip();
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void openHere(Path path) throws IOException {
        Path target = SharedPaths.resolve(path);
        // Opening a pipe would wait for its writer. A link such as /dev/stdin leads to one only if the system follows
        // it.
        if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException(SharedPaths.NOT_REGULAR);
        }
        file = new UninterruptibleFile(path, StandardOpenOption.READ);
        size = file.size();
        boolean endsThere = !file.hasByteAt(size) && (size == 0 || file.hasByteAt(size - 1));
        if (!endsThere && file.size() == size) {
            throw new IOException("its size is given as " + size + " bytes, but it does not end there, so it cannot be"
                    + " cut into parts. Copy it to an ordinary file first.");
        }
        fingerprint = (long) target.hashCode() << Integer.SIZE
                ^ Files.getLastModifiedTime(path).hashCode();
    }

    /** Hosts may have copies of the file, or mount it in different places. One PE then reads each of those whole. */
    private void requireEqualCopies() {
        long[] fingerprints = new long[team.nPes()];
        fingerprints[team.myPe()] = fingerprint;
        team.reduce(ReduceOp.OR, fingerprints);
        if (Arrays.stream(fingerprints).allMatch(other -> other == fingerprint)) {
            return;
        }
        boolean reads = Arrays.stream(fingerprints, 0, team.myPe()).noneMatch(other -> other == fingerprint);
        AtomicLong own = new AtomicLong();
        step(() -> own.set(reads ? checksum() : 0));
        long first = team.broadcastLong(own.get(), 0);
        step(() -> {
            if (reads && own.get() != first) {
                throw new IOException("it has other bytes here than on PE 0" + ONE_FILE);
            }
        });
    }

    private long checksum() throws IOException {
        CRC32C checksum = new CRC32C();
        Objects.requireNonNull(file).readInto(checksum, 0, size, ByteBuffer.allocate(UninterruptibleFile.BUFFER_BYTES));
        return checksum.getValue();
    }
}
