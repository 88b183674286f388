package org.jshmem.tasks;

/** What the rest of a PE does around its tasks. */
public interface FarmListener {
    /** Completes the program's puts, on all its contexts. */
    void completePuts();

    /** Called when tasks with a journal have begun or ended, which may not put or send. */
    void journaledTasksChanged();

    /**
     * Called at the end of each farm, even a failed one.
     *
     * @param busyNanos the time in its tasks
     * @param idleNanos the time for which it looked for tasks, or waited for other PEs' last ones
     */
    void ran(long tasks, long busyNanos, long idleNanos);
}
