package org.jshmem.tasks;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.NamedCall;
import org.jshmem.mca.jvm.MainArguments;
import org.jshmem.mca.jvm.Terminal;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Waiter;
import org.jshmem.tasks.TaskFarms.IndexedTask;
import org.jshmem.tasks.journal.JournalFolder;
import org.jshmem.tasks.journal.JournalFolder.JournalCall;
import org.jshmem.tasks.journal.JournalHeader;
import org.jshmem.values.KeyHash;
import org.jshmem.values.ValueType;
import org.jshmem.values.ValueWriter;
import org.jspecify.annotations.Nullable;

/**
 * One PE's part in one call that runs tasks: it reads the journal, works through its {@link TaskQueue}, and brings the
 * {@link TaskResults} together.
 */
final class TaskFarm<R, T extends @Nullable Object> {
    private static final Duration JOURNAL_PERIOD = Duration.ofSeconds(1);
    private static final Duration PROGRESS_PERIOD = Duration.ofMillis(250);

    private final TaskFarms farms;
    private final PeEnvironment me;
    private final FarmRequest request;
    private final CollectiveGroup group;
    private final String method;
    private final ValueType<R> type;
    private final TaskResults<T> results;
    private final NamedCall call;
    private final FarmSteps steps;
    private final ValueWriter result = new ValueWriter();

    /** Only this PE's own thread writes it. */
    private final AtomicLong done = new AtomicLong();

    /** Only the team's first PE has it. */
    private @Nullable JournalFolder folder;

    private JournalCall journalCall = new JournalCall(0, "none", "", List.of());
    private @Nullable FarmJournal journal;

    TaskFarm(TaskFarms farms, FarmRequest request, String method, ValueType<R> type, TaskResults<T> results) {
        this.farms = farms;
        this.me = farms.me;
        this.request = request;
        this.group = request.group();
        this.method = method;
        this.type = type;
        this.results = results;
        Path path = request.journal();
        String description = "tasks(" + request.count() + ").seed(" + request.seed() + ")"
                + (path == null ? "" : ".journal(" + path + ")") + "." + method
                + (method.equals("forEach") ? "(...)" : "(" + type.name() + ".class, ...)");
        this.call = NamedCall.of(
                "Tasks." + method,
                description,
                request.count(),
                request.seed(),
                type.fingerprint(),
                // Hosts may mount the folder at different places.
                path == null ? 0 : KeyHash.of(String.valueOf(path.getFileName())));
        this.steps = new FarmSteps(group, me, call.subject());
    }

    T run(IndexedTask<R> task) {
        group.openNamed(call);
        try {
            farms.listener.completePuts();
            long[] blocks = group.allocateBlocks(
                    CollectiveCall.SYNC, FarmMemory.BYTES, FarmMemory.ALIGNMENT, "a queue of tasks");
            try {
                return run(
                        task,
                        new FarmMemory(
                                farms.port.subset(group.worldPes()), me.heap().memory(), blocks, group.rank()));
            } finally {
                // Every way here passes a vote, after which no PE touches a block, unless the job has ended.
                if (me.job().ending() == null) {
                    me.heap().pool().free(blocks[group.rank()]);
                }
            }
        } finally {
            if (folder != null) {
                folder.endCall();
            }
            group.closeNamed();
        }
    }

    private T run(IndexedTask<R> task, FarmMemory memory) {
        Path path = request.journal();
        MissingTasks missing = path == null ? new MissingTasks(request.count(), List.of()) : resume(path);
        TaskQueue queue = new TaskQueue(memory, me.waiter(), missing);
        FarmProgress progress = steps.any(steps.rank == 0 && wantsProgress())
                ? new FarmProgress(memory, request.count(), request.count() - missing.count())
                : null;
        long start = System.nanoTime();
        long end;
        // A PE that has run out of tasks goes on saving and counting while it waits for the others.
        try (Ticker _ = saving(queue);
                Ticker _ = showing(progress)) {
            runTasks(task, queue);
            end = System.nanoTime();
            completePuts();
            group.sync(CollectiveCall.SYNC);
        } catch (RuntimeException | Error e) {
            // The job has ended, but what this PE has finished may still serve the next attempt.
            saveNow();
            throw e;
        } finally {
            if (progress != null) {
                progress.erase();
            }
        }
        long busy = end - start - queue.searchNanos();
        farms.listener.ran(done.get(), busy, System.nanoTime() - start - busy);
        memory.quiet();
        if (missing.count() > 0) {
            saveNow();
        }
        return finish();
    }

    private MissingTasks resume(Path path) {
        if (steps.rank == 0) {
            steps.attemptOn(path, () -> {
                JournalFolder opened = farms.openJournal(path, group.worldPes());
                journalCall = opened.beginCall(group.worldPes());
                folder = opened;
            });
        }
        steps.vote();
        long arguments = steps.leadersNumber(KeyHash.of(MainArguments.text()));
        FarmJournal opened = new FarmJournal(
                path,
                journalCall,
                number -> new JournalHeader(
                        number, method, request.count(), request.seed(), type.fingerprint(), arguments),
                steps,
                results);
        MissingTasks missing = opened.resume();
        journal = opened;
        if (folder != null) {
            folder.acceptCall();
        }
        return missing;
    }

    private void runTasks(IndexedTask<R> task, TaskQueue queue) {
        Waiter waiter = me.waiter();
        String outer = waiter.restrictedThreads().enter("a task");
        try {
            if (journal != null) {
                waiter.journaledThreads().enter();
                farms.listener.journaledTasksChanged();
            }
            for (long index = queue.next(); index != TaskQueue.NONE; index = queue.next()) {
                waiter.checkJob();
                if (!runTask(task, index, queue)) {
                    return;
                }
            }
        } finally {
            waiter.restrictedThreads().leave(outer);
            if (journal != null) {
                waiter.journaledThreads().leave();
                farms.listener.journaledTasksChanged();
            }
        }
    }

    private boolean runTask(IndexedTask<R> task, long index, TaskQueue queue) {
        boolean ran = false;
        try {
            result.truncate(0);
            type.write(task.run(index), result);
            ran = true;
            if (journal == null) {
                results.add(index, result);
            } else {
                journal.add(index, result);
            }
            done.setOpaque(done.getPlain() + 1);
            return true;
        } catch (Throwable e) {
            // The job's end, which a task may have met or caused, is not the task's failure.
            me.waiter().checkJob();
            queue.stopAll();
            if (ran) {
                steps.operatorThrew(e);
            } else {
                steps.taskThrew(index, e);
            }
            return false;
        }
    }

    private void completePuts() {
        try {
            farms.listener.completePuts();
        } catch (IllegalStateException e) {
            steps.failed("complete the tasks' operations", e);
        }
    }

    private T finish() {
        steps.vote();
        T whole = results.finish(steps);
        steps.vote();
        if (journal != null) {
            journal.finish();
        }
        return whole;
    }

    private void saveNow() {
        if (journal != null) {
            journal.save();
        }
    }

    private @Nullable Ticker saving(TaskQueue queue) {
        FarmJournal open = journal;
        return open == null
                ? null
                : new Ticker(JOURNAL_PERIOD, me.job(), () -> {
                    if (!open.saveAndCompact()) {
                        queue.stopAll();
                    }
                });
    }

    private @Nullable Ticker showing(@Nullable FarmProgress progress) {
        return progress == null ? null : new Ticker(PROGRESS_PERIOD, me.job(), () -> progress.report(done.getOpaque()));
    }

    private boolean wantsProgress() {
        return switch (me.settings().get(TaskSettings.PROGRESS)) {
            case ON -> true;
            case OFF -> false;
            case AUTO -> Terminal.showsErrors();
        };
    }
}
