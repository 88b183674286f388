package org.jshmem.data;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jshmem.Team;
import org.jspecify.annotations.Nullable;

/**
 * A file that a team writes whole or not at all. The PEs write their parts of a draft beside it, and PE 0 renames the
 * draft once all parts are on disk. Closing removes a draft that has not been committed.
 */
final class TeamOutputFile implements AutoCloseable {
    @FunctionalInterface
    interface PartWriter {
        void write(FileChannel draft) throws IOException;
    }

    private static final int MAX_LINKS = 40;

    private final Team team;
    private final String task;
    private Path target;
    private @Nullable Path draft;

    private TeamOutputFile(Team team, Path path) {
        this.team = Objects.requireNonNull(team, "team");
        this.target = Objects.requireNonNull(path, "path").toAbsolutePath();
        this.task = "write " + target;
    }

    /** Collective. */
    static TeamOutputFile create(Team team, Path path) {
        TeamOutputFile file = new TeamOutputFile(team, path);
        long token = team.broadcastLong(ThreadLocalRandom.current().nextLong(), 0);
        file.step(() -> file.createDraft(token));
        return file;
    }

    /** Runs a {@link JointStep}, and removes the draft if that fails. */
    void step(JointStep step) {
        try {
            JointStep.run(team, task, step);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A name beside the draft, for this PE's own use. */
    Path scratch() {
        return Path.of(draft + "." + team.myPe());
    }

    /** Opens the draft, at position 0. */
    FileChannel openDraft() throws IOException {
        try {
            return FileChannel.open(Objects.requireNonNull(draft), StandardOpenOption.WRITE);
        } catch (NoSuchFileException e) {
            throw new IOException(
                    "it is not the file that PE 0 writes. All PEs must name one file, in a folder that they share.", e);
        }
    }

    /** Collective: has each PE write its part, and then puts the file in place. */
    void commit(PartWriter part) {
        step(() -> {
            try (FileChannel channel = openDraft()) {
                part.write(channel);
                channel.force(true);
            }
        });
        step(() -> {
            if (team.myPe() == 0) {
                Files.move(Objects.requireNonNull(draft), target, StandardCopyOption.ATOMIC_MOVE);
            }
        });
        draft = null;
    }

    /** Every PE tries, since PE 0 may be the one that died. */
    @Override
    public void close() {
        try {
            if (draft != null) {
                Files.deleteIfExists(draft);
            }
        } catch (IOException _) {
            // The failure that led here says more.
        }
    }

    private void createDraft(long token) throws IOException {
        for (int links = 0; Files.isSymbolicLink(target); links++) {
            if (links == MAX_LINKS) {
                throw new FileSystemException(null, null, "its symbolic links form a loop");
            }
            target = target.resolveSibling(Files.readSymbolicLink(target));
        }
        boolean replaces = Files.exists(target);
        if (replaces && !Files.isRegularFile(target)) {
            throw new IOException("it is a folder, pipe or device, and PEs can share only a regular file");
        }
        if (replaces && !Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString());
        }
        // With the target's name mixed in, a PE that names another file finds no draft.
        long name = token + String.valueOf(target.getFileName()).hashCode();
        Path path = target.resolveSibling(".jshmem-" + HexFormat.of().toHexDigits(name) + ".tmp");
        draft = path;
        if (team.myPe() == 0) {
            Files.createFile(path);
            PosixFileAttributeView view = Files.getFileAttributeView(path, PosixFileAttributeView.class);
            if (replaces && view != null) {
                view.setPermissions(Files.getPosixFilePermissions(target));
            }
        }
    }
}
