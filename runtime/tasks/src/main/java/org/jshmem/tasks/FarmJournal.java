package org.jshmem.tasks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.files.SharedFolders;
import org.jshmem.tasks.journal.JournalFolder;
import org.jshmem.tasks.journal.JournalHeader;
import org.jshmem.tasks.journal.JournalRecords;
import org.jshmem.tasks.journal.JournalWriter;
import org.jshmem.tasks.journal.ResultRun;
import org.jshmem.values.ValueWriter;

/** One call's use of a journal. A result leaves the disk only once another record that stands for it is there. */
final class FarmJournal {
    private static final Comparator<ResultRun> OUTERMOST_FIRST = Comparator.comparingLong(ResultRun::from)
            .thenComparing(Comparator.comparingLong(ResultRun::to).reversed());

    private final Path path;
    private final Path attemptFolder;
    private final JournalHeader header;
    private final FarmSteps steps;
    private final TaskResults<?> results;
    private final JournalWriter writer;

    /** The files of earlier runs that this PE reads, until their results are in newer ones. */
    private final List<Path> inherited = new ArrayList<>();

    /** Whether an earlier run has left this call's journal as small as it can be. */
    private boolean isFinal;

    private boolean broken;

    /**
     * Collective.
     *
     * @param call what the team's first PE has found in the folder
     */
    FarmJournal(
            Path path,
            JournalFolder.JournalCall call,
            LongFunction<JournalHeader> headerOfCall,
            FarmSteps steps,
            TaskResults<?> results) {
        String text = call.number() + "/" + call.attemptFolder() + "/" + call.mark()
                + call.files().stream().map(file -> "/" + file).collect(Collectors.joining());
        List<String> words = List.of(new String(steps.fromLeader(text.getBytes(UTF_8)), UTF_8).split("/", -1));
        this.path = path;
        this.attemptFolder = path.resolve(words.get(1));
        this.header = headerOfCall.apply(Long.parseLong(words.getFirst()));
        this.steps = steps;
        this.results = results;
        this.writer = new JournalWriter(attemptFolder, header, words.get(2));
        List<String> files = words.subList(3, words.size());
        for (int file = steps.rank; file < files.size(); file += steps.size) {
            inherited.add(attemptFolder.resolve(files.get(file)));
        }
        this.isFinal = files.size() == 1;
    }

    /** Collective: hands what earlier runs have finished to the results, and returns the rest. */
    MissingTasks resume() {
        List<ResultRun> read = new ArrayList<>();
        steps.attemptOn(path, () -> read(read));
        // Every PE learns every range. Of equal ones, that of the lowest PE counts.
        List<ResultRun> ranges = RunPackets.unpack(steps.combine(rangesOf(read), RunPackets::join));
        ranges.sort(OUTERMOST_FIRST);
        results.restore(outermost(read, ranges), steps);
        MissingTasks missing = new MissingTasks(header.count(), ranges);
        isFinal &= missing.count() == 0 && ranges.size() == 1;
        steps.vote();
        if (missing.count() > 0 && results.supersedesRuns()) {
            // Otherwise each restart would add to the files.
            save();
            steps.vote();
            removeInherited();
        }
        return missing;
    }

    /** Adds to the results while another thread may be saving them. */
    synchronized void add(long index, ValueWriter result) {
        results.add(index, result);
    }

    /** Puts this PE's new results on the disk, and returns whether it could. One thread at a time may call it. */
    boolean save() {
        broken = broken || !steps.attemptOn(path, () -> writer.append(take(false)));
        return !broken;
    }

    /** The same for a call that goes on, and whose file must not grow for ever. */
    boolean saveAndCompact() {
        if (save() && results.supersedesRuns() && writer.hasDoubled()) {
            broken = !steps.attemptOn(path, () -> writer.replace(take(true)));
        }
        return !broken;
    }

    /** Collective, once the results are finished: leaves one record in the place of all that it stands for. */
    void finish() {
        if (results.supersedesRuns() && !isFinal) {
            if (steps.rank == 0) {
                steps.attemptOn(path, () -> writer.replace(take(true)));
            }
            steps.vote();
            if (steps.rank != 0) {
                steps.attemptOn(path, () -> writer.replace(List.of()));
            }
            removeInherited();
            steps.vote();
        }
    }

    private synchronized List<ResultRun> take(boolean all) {
        return results.takeForJournal(all);
    }

    private void read(List<ResultRun> runs) throws IOException {
        SharedFolders.refresh(attemptFolder);
        if (!Files.isDirectory(attemptFolder)) {
            throw Fault.badInput("this PE does not see what the team's first PE has made there."
                    + " Name a folder that all hosts share.");
        }
        for (Path file : inherited) {
            if (JournalRecords.read(file, header, runs::add)) {
                Log.warn(file + " is damaged. The tasks whose results are lost will run again.");
            }
        }
    }

    /** Each range has the PE's rank in the place of its results. */
    private byte[] rangesOf(List<ResultRun> runs) {
        return steps.attemptBytes(() -> RunPackets.pack(runs.stream()
                .map(run -> new ResultRun(run.from(), run.to(), ownMark()))
                .toList()));
    }

    private byte[] ownMark() {
        return ByteBuffer.allocate(Integer.BYTES).putInt(steps.rank).array();
    }

    /** Those of this PE's runs that add something to the runs before them. */
    private List<ResultRun> outermost(List<ResultRun> own, List<ResultRun> sortedRanges) {
        Map<Long, ResultRun> longestByStart = new HashMap<>();
        own.forEach(run -> longestByStart.merge(run.from(), run, (a, b) -> a.to() >= b.to() ? a : b));
        List<ResultRun> kept = new ArrayList<>();
        byte[] ownMark = ownMark();
        long covered = 0;
        for (ResultRun range : sortedRanges) {
            if (range.to() > covered && Arrays.equals(range.bytes(), ownMark)) {
                kept.add(Objects.requireNonNull(longestByStart.get(range.from())));
            }
            covered = Math.max(covered, range.to());
        }
        return kept;
    }

    private void removeInherited() {
        steps.attemptOn(path, () -> {
            while (!inherited.isEmpty()) {
                Files.deleteIfExists(inherited.removeLast());
            }
        });
    }
}
