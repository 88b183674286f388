package org.jshmem.data;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jshmem.Team;
import org.jspecify.annotations.Nullable;

/** A regular file that every PE of a team has open for reading, and sees at one size. */
final class TeamInputFile implements AutoCloseable {
    private final Team team;
    private final String task;
    private @Nullable FileChannel channel;
    private long size;

    private TeamInputFile(Team team, Path path) {
        this.team = Objects.requireNonNull(team, "team");
        this.task = "read " + Objects.requireNonNull(path, "path").toAbsolutePath();
    }

    /** Collective. */
    static TeamInputFile open(Team team, Path path) {
        TeamInputFile file = new TeamInputFile(team, path);
        file.step(() -> {
            // Opening a pipe would wait for its writer.
            if (!Files.readAttributes(path, BasicFileAttributes.class).isRegularFile()) {
                throw new IOException("it is a folder, pipe or device, and PEs can share only a regular file");
            }
            file.channel = FileChannel.open(path);
            file.size = file.channel.size();
        });
        long first = team.broadcastLong(file.size, 0);
        file.step(() -> {
            if (file.size != first) {
                throw new IOException("it has " + file.size + " bytes here and " + first
                        + " on PE 0. All PEs must name one file, which must not change while they read it.");
            }
        });
        return file;
    }

    long size() {
        return size;
    }

    /** Completes "cannot ...". */
    String task() {
        return task;
    }

    /** Runs a {@link JointStep}, and closes the file if that fails. */
    void step(JointStep step) {
        try {
            JointStep.run(team, task, step);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Fills the rest of a buffer. */
    void read(ByteBuffer buffer, long position) throws IOException {
        for (long at = position; buffer.hasRemaining(); ) {
            int count = Objects.requireNonNull(channel).read(buffer, at);
            if (count < 0) {
                throw new EOFException("it was cut short while it was being read");
            }
            at += count;
        }
    }

    /** A copy of at most {@code count} bytes: fewer at the file's end. */
    ByteBuffer bytes(long position, int count) throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(Math.clamp(size - position, 0, count));
        read(buffer, position);
        return buffer.flip();
    }

    @Override
    public void close() {
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
