package org.jshmem.tasks;

import java.util.List;
import org.jshmem.tasks.journal.ResultRun;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/**
 * The results that one PE holds. While a journal's thread runs, the {@link FarmJournal} guards it.
 *
 * @param <T> what the whole call gives
 */
sealed interface TaskResults<T extends @Nullable Object> permits ReducedResults, CollectedResults {
    /** Takes a copy of a task's encoded result. */
    void add(long index, ValueWriter result);

    /** Collective: takes over results from a journal. None of them, on any PE, lies within another. */
    void restore(List<ResultRun> runs, FarmSteps steps);

    /** What is new since the last call, or with {@code all}, everything. */
    List<ResultRun> takeForJournal(boolean all);

    /** Whether later runs come to stand for earlier ones, so that a journal shrinks when it is written afresh. */
    boolean supersedesRuns();

    /** Collective, once every task has a result on some PE. */
    T finish(FarmSteps steps);
}
