package org.jshmem;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jshmem.runtime.Checks;
import org.jshmem.tasks.FarmRequest;
import org.jshmem.tasks.TaskFarms;
import org.jshmem.values.ValueType;

/**
 * A farm of independent tasks, numbered from 0, which {@link Team#tasks} describes. Each runs on whichever PE is free, on
 * the thread that made the call, and no task waits behind a running one while a PE is free. OpenSHMEM has no counterpart.
 * Immutable.
 *
 * {@snippet :
 * double total = shmem.world().tasks(50_000).seed(42).journal(Path.of("progress"))
 *         .reduce(Double.class, task -> simulate(task.random()), Double::sum);
 * }
 *
 * <p>A task may make one-sided calls, but no collective one. It sees what the PEs had put before the call, and its own
 * puts are complete when the call returns. Its result is a {@linkplain Team value} or null, and is copied when the task
 * returns.
 *
 * <p>If tasks throw, no new one starts. Once the running ones have ended, all PEs throw a {@link ShmemException} with the
 * lowest index that threw and its stack trace. An interrupt ends a call only until all PEs have entered it; after that it
 * stays set, for the tasks to see.
 */
public final class Tasks {
    /**
     * The code of tasks that give a result.
     *
     * @param <R> a value type
     */
    @FunctionalInterface
    public interface Function<R> {
        /**
         * Runs one task.
         *
         * @param task its index and its random numbers
         * @return its result
         * @throws Throwable anything, which fails the call on all PEs
         */
        R run(Task task) throws Throwable;
    }

    /** The code of tasks that give no result. */
    @FunctionalInterface
    public interface Action {
        /**
         * Runs one task.
         *
         * @param task its index and its random numbers
         * @throws Throwable anything, which fails the call on all PEs
         */
        void run(Task task) throws Throwable;
    }

    private static final int MAX_COLLECTED = Integer.MAX_VALUE - 8;

    private final Team team;
    private final TaskFarms farms;
    private final FarmRequest request;

    Tasks(Team team, TaskFarms farms, FarmRequest request) {
        this.team = team;
        this.farms = farms;
        this.request = request;
    }

    /**
     * Chooses the seed of {@link Task#random()}, which is 0 at first. Not collective.
     *
     * @param seed any number, the same on all PEs
     * @return tasks like these, with that seed
     */
    public Tasks seed(long seed) {
        return new Tasks(team, farms, new FarmRequest(request.group(), request.count(), seed, request.journal()));
    }

    /**
     * Keeps each finished task's result on disk within seconds, so that a later run, on any PE count, runs only the tasks
     * that are missing and gives the same bits. Not collective.
     *
     * <p>The calls that use a folder are numbered in program order, and each has its own records. All PEs throw a {@link
     * ShmemException} if those were made with another count, seed, type or program arguments, if another job or team uses
     * the folder, or if it cannot be written. The journal is deleted when the job finishes with success.
     *
     * <p>A program may skip calls after it restores a {@link Checkpoint}. Records that might then belong to another call
     * are not used, and their tasks run again. A folder that was first used after the checkpoint's save keeps serving.
     *
     * <p>A task may run twice, and only its result is kept. So a task that puts, updates or sends throws {@link
     * IllegalStateException}.
     *
     * @param folder one that all hosts share, which is created if need be
     * @return tasks like these, with that journal
     */
    public Tasks journal(Path folder) {
        Checks.notNull("folder", folder);
        return new Tasks(team, farms, new FarmRequest(request.group(), request.count(), request.seed(), folder));
    }

    /**
     * Runs every task, and combines the results in index order along a tree that depends only on the count. So even a
     * floating-point sum has the same bits on any PE count. Collective; complete on return.
     *
     * @param <R> a value type
     * @param type its class
     * @param function runs one task
     * @param operator combines the results of earlier tasks with those of the next ones; it is given copies, which it may
     *     change
     * @return the result, which is equal on all PEs; null if there are no tasks
     */
    @SuppressWarnings("NullAway") // Callers who have tasks need not test for null.
    public <R> R reduce(Class<R> type, Function<R> function, BinaryOperator<R> operator) {
        team.checkCollectiveAllowed();
        return farms.reduce(request, valueType(type), indexed(function), Checks.notNull("operator", operator));
    }

    /**
     * Runs every task, and gives all results to every PE. Collective; complete on return.
     *
     * @param <R> a value type
     * @param type its class
     * @param function runs one task
     * @return the results, in index order
     * @throws IllegalArgumentException if there are more tasks than a list can hold
     */
    public <R> List<R> collect(Class<R> type, Function<R> function) {
        team.checkCollectiveAllowed();
        if (request.count() > MAX_COLLECTED) {
            throw new IllegalArgumentException("cannot collect " + request.count() + " results, since a list holds "
                    + MAX_COLLECTED + " at most. Use reduce.");
        }
        return farms.collect(request, valueType(type), indexed(function));
    }

    /**
     * Runs every task. Collective; complete on return.
     *
     * @param action runs one task
     */
    public void forEach(Action action) {
        team.checkCollectiveAllowed();
        Checks.notNull("action", action);
        long seed = request.seed();
        farms.forEach(request, index -> {
            action.run(new Task(index, seed));
            return null;
        });
    }

    private <R> TaskFarms.IndexedTask<R> indexed(Function<R> function) {
        Checks.notNull("function", function);
        long seed = request.seed();
        return index -> function.run(new Task(index, seed));
    }

    private static <R> ValueType<R> valueType(Class<R> type) {
        return ValueType.of(Checks.notNull("type", type));
    }
}
