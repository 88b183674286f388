package org.jshmem.tasks.journal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.checkpoint.FolderLocks;
import org.jshmem.checkpoint.SaveHistory;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.files.SharedFolders;

/**
 * A journal's folder, as a team's first PE holds it from its first use until the job ends. Thread-safe.
 *
 * <p>Each attempt writes only in a subfolder of its own. It starts by moving all files there from earlier subfolders, and
 * removing those. A PE that survives on a cut-off host can then reach no file by name, and whatever it has written is a
 * true result. It may also wake up in the middle of its own start; so it makes its subfolder before it lists the others,
 * and stops if one belongs to a later attempt.
 */
public final class JournalFolder {
    private static final String LOCK_FILE = "journal.lock";
    private static final Pattern ATTEMPT_FOLDER = Pattern.compile("journal-([0-9a-f]{16}-\\d{1,9})-[0-9a-f]{16}");
    private static final Pattern RESULTS_FILE =
            Pattern.compile("call-(\\d{1,18})-[0-9a-f]{16}(" + CallNumbering.MARK + ")\\.results");

    /**
     * Where a call's records are.
     *
     * @param mark what the names of its new files end in
     * @param files the names of those that earlier runs have left for it in the attempt's folder
     */
    public record JournalCall(long number, String attemptFolder, String mark, List<String> files) {}

    private final Path folder;
    private final int[] team;
    private final AttemptId attempt;
    private final Path own;
    private final FolderLocks locks;
    private final FolderLocks.HeldLock lock;
    private final Map<Long, List<String>> inherited = new HashMap<>();
    private final CallNumbering numbering;
    private boolean warnedOfOtherNumbering;
    private long calls;
    private boolean inCall;

    /** Whether the latest call could not use the records, which are then somebody else's to finish. */
    private boolean refused;

    /** Takes over a folder that exists, for the team of these world PEs. It stays locked until the locks are released. */
    public JournalFolder(Path folder, int[] team, FolderLocks locks, SaveHistory saves) throws IOException {
        this.numbering = new CallNumbering(saves);
        this.folder = folder;
        this.team = team;
        this.attempt = locks.attempt();
        this.own = folder.resolve("journal-" + attempt + "-" + randomName());
        this.locks = locks;
        SharedFolders.refresh(folder);
        this.lock = locks.acquire(folder.resolve(LOCK_FILE));
        takeOver();
    }

    /** The next call keeps this one's number, unless this one is {@linkplain #acceptCall accepted}. */
    public synchronized JournalCall beginCall(int[] caller) throws IOException {
        if (inCall || !Arrays.equals(team, caller)) {
            throw inUse();
        }
        refused = true;
        String mark = numbering.mark();
        List<String> files = adoptFiles(calls + 1, mark);
        inCall = true;
        return new JournalCall(calls + 1, name(own), mark, files);
    }

    public synchronized void acceptCall() {
        refused = false;
        inherited.remove(++calls);
    }

    public synchronized void endCall() {
        inCall = false;
    }

    /** Removes the journal's own files, and the folder if nothing else is in it. */
    public synchronized void delete() {
        if (refused) {
            return;
        }
        try {
            SharedFolders.refresh(own);
            for (Path file : children(own, RESULTS_FILE)) {
                Files.deleteIfExists(file);
            }
            if (Files.deleteIfExists(own)) {
                locks.discard(folder.resolve(LOCK_FILE), lock);
                deleteIfEmpty(folder);
            }
        } catch (IOException e) {
            Log.warn("cannot delete the journal " + folder + " (" + e
                    + "). Delete it, or the next run will use its results.");
        }
    }

    static String newFileName(long call, String mark) {
        return "call-" + call + "-" + randomName() + mark + ".results";
    }

    /** Returns earlier runs' files for a call, after giving them this run's mark so that they serve the next run too. */
    private List<String> adoptFiles(long call, String mark) throws IOException {
        List<String> files = inherited.getOrDefault(call, List.of());
        List<String> adopted = new ArrayList<>();
        for (int i = 0; i < files.size(); i++) {
            String theirMark = RESULTS_FILE.matcher(files.get(i)).replaceFirst("$2");
            if (numbering.agreesWith(theirMark)) {
                if (!theirMark.equals(mark)) {
                    Path renamed = own.resolve(newFileName(call, mark));
                    files.set(i, name(Files.move(own.resolve(files.get(i)), renamed, StandardCopyOption.ATOMIC_MOVE)));
                }
                adopted.add(files.get(i));
            }
        }
        if (adopted.isEmpty() && !files.isEmpty() && !warnedOfOtherNumbering) {
            warnedOfOtherNumbering = true;
            Log.warn("The journal " + folder + " has results of a run that did not restore the same checkpoint as this"
                    + " one. They may belong to other calls, so the tasks run again. To keep such results, give each"
                    + " step's call a folder of its own, and make other calls before restore().");
        }
        return adopted;
    }

    private void takeOver() throws IOException {
        Files.createDirectory(own);
        List<Path> others = new ArrayList<>(children(folder, ATTEMPT_FOLDER));
        others.remove(own);
        if (others.stream().anyMatch(this::isInUse)) {
            Files.deleteIfExists(own);
            throw inUse();
        }
        for (Path other : others) {
            absorb(other);
        }
        SharedFolders.sync(own);
        SharedFolders.sync(folder);
        for (Path file : children(own, RESULTS_FILE)) {
            long call = Long.parseLong(firstGroup(RESULTS_FILE, file));
            inherited.computeIfAbsent(call, _ -> new ArrayList<>()).add(name(file));
        }
    }

    /** Whether a subfolder is that of a later attempt, or of another team of this one. */
    private boolean isInUse(Path other) {
        AttemptId theirs = AttemptId.parse(firstGroup(ATTEMPT_FOLDER, other)).orElseThrow();
        return theirs.isLaterThan(attempt) || (attempt.restarts() > 0 && theirs.equals(attempt));
    }

    private void absorb(Path other) throws IOException {
        SharedFolders.refresh(other);
        // A survivor may add or replace a file until its folder is gone.
        do {
            for (Path file : children(other, RESULTS_FILE)) {
                try {
                    Files.move(file, own.resolve(name(file)), StandardCopyOption.ATOMIC_MOVE);
                } catch (NoSuchFileException _) {
                    if (!Files.isDirectory(own)) {
                        throw inUse();
                    }
                }
            }
        } while (!deleteIfEmpty(other) && !children(other, RESULTS_FILE).isEmpty());
    }

    private static boolean deleteIfEmpty(Path folder) {
        try {
            Files.deleteIfExists(folder);
            return true;
        } catch (IOException _) {
            // It holds other files, or is a mount point.
            return false;
        }
    }

    private static List<Path> children(Path folder, Pattern names) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(child -> names.matcher(name(child)).matches())
                    .sorted()
                    .toList();
        } catch (NoSuchFileException _) {
            return List.of();
        }
    }

    private static String firstGroup(Pattern pattern, Path path) {
        return pattern.matcher(name(path)).replaceFirst("$1");
    }

    private static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    private static String randomName() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    private static Fault inUse() {
        return Fault.badInput("another job or another team is using it. Give each a folder of its own.");
    }
}
