package org.jshmem.runtime;

import org.jshmem.tasks.FarmListener;

/** Connects farms of tasks to the PE's contexts, arrays, mailboxes and profile. */
record PeFarmListener(PeRuntime pe) implements FarmListener {
    @Override
    public void completePuts() {
        pe.quietContexts();
    }

    @Override
    public void journaledTasksChanged() {
        pe.blocks.updateWriteGuards();
        pe.mailboxes.checkNextSends();
    }

    @Override
    public void ran(long tasks, long busyNanos, long idleNanos) {
        pe.observer.ranTasks(tasks, busyNanos, idleNanos);
    }
}
