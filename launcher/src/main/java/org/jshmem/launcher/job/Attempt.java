package org.jshmem.launcher.job;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import org.jshmem.bootstrap.Ending;
import org.jshmem.bootstrap.Hub;
import org.jshmem.bootstrap.PlmSettings;
import org.jshmem.launcher.node.Signal;
import org.jshmem.topology.placement.Placement;
import org.jspecify.annotations.Nullable;

/**
 * Watches one start of a job until every node is done. It never writes to the user's output, which may be blocked, so
 * a job always ends on time.
 *
 * <p>The first cause of an early end is the outcome. The PEs then get a moment to leave by themselves, then SIGTERM,
 * then SIGKILL.
 */
final class Attempt {
    private enum Phase {
        RUNNING,
        LEAVING,
        SIGNALLED,
        KILLED
    }

    private static final Duration TIME_TO_LEAVE = Duration.ofMillis(500);
    /** After SIGKILL, how long someone who wants the job gone waits for its last output. */
    private static final Duration TIME_TO_DRAIN = Duration.ofSeconds(5);

    private final JobRequest job;
    private final Nodes nodes;
    private final Hub hub;
    private final BlockingQueue<Event> events;
    private Alarm timeLimit;
    private Alarm nextStep = Alarm.NEVER;
    private Phase phase = Phase.RUNNING;
    private boolean hurried;
    private @Nullable Outcome outcome;

    Attempt(JobRequest job, Nodes nodes, Hub hub, BlockingQueue<Event> events, Alarm timeLimit) {
        this.job = job;
        this.nodes = nodes;
        this.hub = hub;
        this.events = events;
        this.timeLimit = timeLimit;
    }

    Outcome run(List<Placement> placements) throws InterruptedException {
        var _ = hub.ending().thenAccept(ending -> events.add(new Event.Ended(ending)));
        long heapFileBytes = nodes.heapFileBytes(placements);
        nodes.start(placements, share -> job.launch(share, hub, heapFileBytes));
        while (!nodes.isEmpty() || !events.isEmpty()) {
            Event event = events.poll(Math.min(timeLimit.nanosLeft(), nextStep.nanosLeft()), NANOSECONDS);
            if (event != null) {
                handle(event);
            } else if (nextStep.rings()) {
                escalate();
            } else if (timeLimit.rings()) {
                timeOut();
            }
        }
        return outcome == null ? Outcome.SUCCESS : outcome;
    }

    private void handle(Event event) {
        switch (event) {
            case Event.Reached _ -> {}
            case Event.Exited(var host, int rank, int status) -> exited(host.label(), rank, status);
            case Event.Done(var host) -> nodes.retire(host);
            case Event.Lost(var host, String why) -> {
                if (nodes.retire(host)) {
                    abort(Outcome.failure(1, why), why);
                }
            }
            case Event.Ended(Ending ending) -> end(Outcome.of(ending));
            case Event.Signalled(Signal signal) -> signalled(signal);
            case Event.Unwritable(var cause) -> abort(Outcome.unwritable(cause), "the job's output is closed");
        }
    }

    private void exited(String host, int rank, int status) {
        hub.exited(rank, host, status);
        // After finish() the others need this PE no more, and may still have results to write.
        if (status != 0 && outcome == null && !hub.ending().isDone()) {
            outcome = Outcome.failure(
                    status, "PE " + rank + " (" + host + ") exited with status " + status + " after finish()");
        }
    }

    private void signalled(Signal signal) {
        if (!signal.endsTheJob()) {
            nodes.signal(signal.name());
            return;
        }
        // Ctrl-C reaches the PEs and ssh as well, and their deaths may be seen first.
        if (outcome == null || outcome.retry()) {
            outcome = Outcome.of(signal);
        }
        boolean again = hurried;
        hurried = true;
        if (again || phase == Phase.KILLED) {
            kill();
        } else {
            ask(signal);
        }
    }

    private void timeOut() {
        timeLimit = Alarm.NEVER;
        hurried = true;
        if (phase == Phase.RUNNING) {
            String reason = Outcome.timeLimitReached(job.timeout());
            abort(Outcome.timeout(hub.inquire(reason)), reason);
        } else if (phase == Phase.KILLED) {
            kill();
        }
    }

    /** Ends the job for a reason that the hub cannot know. */
    private void abort(Outcome cause, String summary) {
        if (!hub.ending().isDone()) {
            hub.end(new Ending(-1, cause.status(), false, summary, ""));
            end(cause);
        }
    }

    private void end(Outcome cause) {
        if (outcome == null) {
            outcome = cause;
        }
        if (phase == Phase.RUNNING) {
            phase = Phase.LEAVING;
            nextStep = Alarm.after(TIME_TO_LEAVE);
        }
    }

    private void escalate() {
        switch (phase) {
            case RUNNING, LEAVING -> ask(Signal.TERM);
            case SIGNALLED -> kill();
            case KILLED -> {
                nodes.close();
                nextStep = Alarm.NEVER;
            }
        }
    }

    private void ask(Signal signal) {
        nodes.signal(signal.name());
        phase = Phase.SIGNALLED;
        nextStep = Alarm.after(job.settings().get(PlmSettings.SIGKILL_TIMEOUT));
    }

    private void kill() {
        nodes.signal("KILL");
        phase = Phase.KILLED;
        nextStep = hurried ? Alarm.after(TIME_TO_DRAIN) : Alarm.NEVER;
    }
}
