package org.jshmem.data.files;

import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jshmem.ReduceOp;
import org.jshmem.Team;
import org.jshmem.internal.CompoundCall;
import org.jshmem.mca.files.SharedFolders;
import org.jspecify.annotations.Nullable;

/**
 * A file that a team writes whole or not at all. The PEs write their parts of a draft beside it and read them back, and
 * then PE 0 renames the draft. Closing removes a draft that has not been committed.
 *
 * {@snippet :
 * try (CompoundCall call = SharedPaths.openCall(team, "DoubleGrid.writePng", path, subject, identity);
 *         TeamOutputFile file = TeamOutputFile.create(call, team, path)) {
 *     file.commit(length, part -> part.write(ownBytes, ownPosition));
 * }
 * }
 */
public final class TeamOutputFile implements AutoCloseable {
    @FunctionalInterface
    public interface PartWriter {
        void write(DraftPart part) throws IOException;
    }

    private final CompoundCall call;
    private final Team team;
    private final String task;
    private Path target;
    private @Nullable Path draft;
    private @Nullable DraftPart part;

    private TeamOutputFile(CompoundCall call, Team team, Path path) {
        this.call = call;
        this.team = team;
        this.target = path.toAbsolutePath();
        this.task = "write " + target;
    }

    /** Collective, within an open call. */
    public static TeamOutputFile create(CompoundCall call, Team team, Path path) {
        TeamOutputFile file = new TeamOutputFile(call, team, path);
        long token = team.broadcastLong(ThreadLocalRandom.current().nextLong(), 0);
        file.step(() -> file.createDraft(token));
        return file;
    }

    /** Collective: runs work that fails on all PEs if it fails on one, and removes the draft if it does. */
    public void step(CompoundCall.LocalWork work) {
        try {
            call.onEveryPe(task, work);
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** A name beside the draft, for this PE's own use. */
    Path scratch() {
        return draft().resolveSibling(draft().getFileName() + "." + team.myPe());
    }

    /** Lets PE 0 write the start of the file before the length is known. It then writes no more. */
    DraftPart part() {
        return Objects.requireNonNull(part);
    }

    /**
     * Collective: has each PE write its part, checks the draft, and puts it in place.
     *
     * @param length of the whole file, of which only PE 0's value counts
     */
    public void commit(long length, PartWriter writer) {
        long wholeLength = team.broadcastLong(length, 0);
        stepOnFirstPe(() -> setLength(wholeLength));
        step(() -> {
            requireDraft();
            writer.write(part());
            part().flush();
        });
        long[] witnesses = new long[team.nPes()];
        witnesses[team.myPe()] = part().witness();
        team.reduce(ReduceOp.OR, witnesses);
        step(() -> checkDraft(wholeLength, witnesses));
        stepOnFirstPe(() -> {
            Files.move(draft(), target, StandardCopyOption.ATOMIC_MOVE);
            syncFolder();
        });
        draft = null;
        // The program may now look for the file on any host.
        SharedFolders.refresh(SharedPaths.folder(target));
    }

    /** Collective: commits a file that PE 0 writes alone. Only its bytes count. */
    public void commitFromFirstPe(byte[] contents) {
        commit(contents.length, part -> {
            if (team.myPe() == 0) {
                part.write(ByteBuffer.wrap(contents), 0);
            }
        });
    }

    /** Every PE tries to remove the draft, since PE 0 may be the one that died. */
    @Override
    public void close() {
        if (draft != null) {
            try {
                try {
                    part().abandon();
                } finally {
                    Files.deleteIfExists(draft());
                }
            } catch (IOException _) {
                // The failure that led here says more.
            }
        }
    }

    private Path draft() {
        return Objects.requireNonNull(draft);
    }

    private void stepOnFirstPe(CompoundCall.LocalWork work) {
        step(team.myPe() == 0 ? work : () -> {});
    }

    private void createDraft(long token) throws IOException {
        target = SharedPaths.resolve(target);
        boolean replaces = Files.exists(target);
        if (replaces && !Files.isRegularFile(target)) {
            throw new IOException(SharedPaths.NOT_REGULAR);
        }
        if (replaces && !Files.isWritable(target)) {
            throw new AccessDeniedException(target.toString());
        }
        // With the target's name mixed in, a PE whose link leads to another file finds no draft.
        long name = token + String.valueOf(target.getFileName()).hashCode();
        draft = target.resolveSibling(".jshmem-" + HexFormat.of().toHexDigits(name) + ".tmp");
        part = new DraftPart(draft);
        if (team.myPe() != 0) {
            return;
        }
        if (replaces && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
            createDraftWith(Files.getPosixFilePermissions(target));
        } else {
            Files.createFile(draft());
        }
    }

    private void createDraftWith(Set<PosixFilePermission> permissions) throws IOException {
        Files.createFile(draft(), PosixFilePermissions.asFileAttribute(permissions));
        try {
            Files.setPosixFilePermissions(draft(), permissions);
        } catch (IOException _) {
            // Some file systems cannot change permissions. The draft then lacks only those that the umask takes away.
        }
    }

    /** An NFS client fills a page with zeros beyond what it takes for the file's end, and so wipes out others' bytes. */
    private void setLength(long length) throws IOException {
        part().flush();
        try (RandomAccessFile file = new RandomAccessFile(draft().toFile(), "rw")) {
            file.setLength(length);
            file.getFD().sync();
        } catch (IOException | UnsupportedOperationException _) {
            // Some file systems cannot do this. If that does harm, the check of the draft finds it.
        }
    }

    private void requireDraft() throws IOException {
        SharedFolders.refresh(SharedPaths.folder(target));
        if (!Files.exists(draft())) {
            throw new IOException("it is not the file that PE 0 writes. All PEs must name one file, in a folder that"
                    + " they share and in which each sees the others' files at once.");
        }
    }

    /** A host may see its own bytes in a private copy of the file, so PE 0 also looks for a byte of every other part. */
    private void checkDraft(long length, long[] witnesses) throws IOException {
        try (UninterruptibleFile file = new UninterruptibleFile(draft(), StandardOpenOption.READ)) {
            if (file.size() != length) {
                throw lost("the draft has " + file.size() + " of its " + length + " bytes");
            }
            for (int pe = 0; pe < witnesses.length; pe++) {
                boolean whole = pe == team.myPe()
                        ? part().isWholeIn(file)
                        : team.myPe() != 0 || DraftPart.holdsWitness(file, witnesses[pe]);
                if (!whole) {
                    throw lost("the draft lacks bytes that PE " + pe + " wrote");
                }
            }
        } catch (EOFException _) {
            throw lost("the draft has been cut short");
        }
    }

    private static IOException lost(String finding) {
        return new IOException(finding + ". This file system does not let several hosts write parts of one file, as is"
                + " usual for the mount of an object store. Write to one that does, such as NFS, and copy the file.");
    }

    private void syncFolder() throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    SharedFolders.sync(SharedPaths.folder(target));
                    return;
                } catch (ClosedByInterruptException _) {
                    interrupted |= Thread.interrupted();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
