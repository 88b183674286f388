package org.jshmem.tasks;

import java.util.List;
import org.jshmem.tasks.journal.ResultRun;
import org.jspecify.annotations.Nullable;

/**
 * The results that one PE holds. The thread that runs the tasks and the one that writes the journal may use it at once.
 *
 * @param <R> what a task gives
 * @param <T> what the whole call gives
 */
sealed interface TaskResults<R, T extends @Nullable Object> permits ReducedResults, CollectedResults {
    /** Takes a copy of a result, so that its task may reuse the object. What this throws counts as the task's. */
    void copy(@Nullable R result);

    /** Files that copy under an index. */
    void add(long index);

    /** Collective: takes over results from a journal. None of them, on any PE, lies within another. */
    void restore(List<ResultRun> runs, FarmSteps steps);

    /** What is new since the last call, or with {@code all}, everything. */
    List<ResultRun> takeForJournal(boolean all);

    /** Whether later runs come to stand for earlier ones, so that a journal shrinks when it is written afresh. */
    boolean supersedesRuns();

    /** Collective, once every task has a result on some PE. */
    T finish(FarmSteps steps);
}
