package org.jshmem.tasks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.checkpoint.FolderLocks;
import org.jshmem.checkpoint.SaveHistory;
import org.jshmem.mca.files.SharedFolders;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Port;
import org.jshmem.tasks.journal.JournalFolder;
import org.jshmem.values.ValueType;
import org.jspecify.annotations.Nullable;

/** One PE's way to run farms of tasks, with the journals that it has opened as a team's first PE. Thread-safe. */
public final class TaskFarms {
    /** The program's code for one task. */
    @FunctionalInterface
    public interface IndexedTask<R> {
        @Nullable
        R run(long index) throws Throwable;
    }

    final PeEnvironment me;
    final Port port;
    final FarmListener listener;
    private final SaveHistory saves;
    private final Map<Path, JournalFolder> journals = new HashMap<>();
    private final FolderLocks locks = new FolderLocks(AttemptId.ofProcess());

    /** The port is the library's own, to all PEs. */
    public TaskFarms(PeEnvironment me, Port port, SaveHistory saves, FarmListener listener) {
        this.saves = saves;
        this.me = me;
        this.port = port;
        this.listener = listener;
    }

    /** Collective. */
    public <R> @Nullable R reduce(
            FarmRequest request, ValueType<R> type, IndexedTask<R> task, BinaryOperator<R> operator) {
        ReducedResults<R> results = new ReducedResults<>(request.count(), type, operator);
        return new TaskFarm<R, @Nullable R>(this, request, "reduce", type, results).run(task);
    }

    /** Collective. */
    public <R> List<R> collect(FarmRequest request, ValueType<R> type, IndexedTask<R> task) {
        CollectedResults<R> results = new CollectedResults<>(Math.toIntExact(request.count()), type);
        return new TaskFarm<>(this, request, "collect", type, results).run(task);
    }

    /** Collective. A journal needs to know which tasks are done, and a reduction of nulls says just that. */
    public void forEach(FarmRequest request, IndexedTask<Boolean> task) {
        ValueType<Boolean> type = ValueType.of(Boolean.class);
        ReducedResults<Boolean> results = new ReducedResults<>(request.count(), type, (first, _) -> first);
        var _ = new TaskFarm<Boolean, @Nullable Boolean>(this, request, "forEach", type, results).run(task);
    }

    /** For a job that has finished with success. */
    public synchronized void deleteJournals() {
        journals.values().forEach(JournalFolder::delete);
        closeJournals();
    }

    /** Leaves the journals to a later run. */
    public synchronized void closeJournals() {
        locks.releaseAll();
        journals.clear();
    }

    synchronized JournalFolder openJournal(Path path, int[] team) throws IOException {
        SharedFolders.refresh(path);
        Path folder = Files.createDirectories(path).toRealPath();
        JournalFolder journal = journals.get(folder);
        if (journal == null) {
            journal = new JournalFolder(folder, team, locks, saves);
            journals.put(folder, journal);
        }
        return journal;
    }
}
