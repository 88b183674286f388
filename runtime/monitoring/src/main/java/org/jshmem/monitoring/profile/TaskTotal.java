package org.jshmem.monitoring.profile;

/**
 * One PE's part in farms of tasks.
 *
 * @param count the tasks that it ran
 * @param busyNanos the time in those
 * @param idleNanos the time for which it looked for tasks, or waited for other PEs' last ones
 */
public record TaskTotal(long count, long busyNanos, long idleNanos) {
    public static final TaskTotal NONE = new TaskTotal(0, 0, 0);

    public TaskTotal plus(TaskTotal other) {
        return new TaskTotal(count + other.count, busyNanos + other.busyNanos, idleNanos + other.idleNanos);
    }

    public boolean isEmpty() {
        return equals(NONE);
    }
}
