package org.jshmem.launcher.job;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import org.jshmem.bootstrap.hub.Hub;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.LauncherSettings;
import org.jshmem.launcher.node.Signal;
import org.jshmem.net.Deadline;
import org.jshmem.placement.policies.Placement;
import org.jspecify.annotations.Nullable;

/**
 * Watches one start of a job until every node is done. It never writes to the user's output, which may be blocked, so
 * a job always ends on time.
 *
 * <p>The first cause of an early end is the outcome. The PEs then get a moment to leave by themselves, then SIGTERM,
 * then SIGKILL.
 */
final class JobAttempt {
    private enum AttemptPhase {
        RUNNING,
        LEAVING,
        SIGNALLED,
        KILLED
    }

    private static final Duration TIME_TO_LEAVE = Duration.ofMillis(500);
    /** After SIGKILL, how long someone who wants the job gone waits for its last output. */
    private static final Duration TIME_TO_DRAIN = Duration.ofSeconds(5);

    private final JobRequest job;
    private final ActiveNodes nodes;
    private final Hub hub;
    private final BlockingQueue<AttemptEvent> events;
    private Deadline timeLimit;
    private Deadline nextStep = Deadline.NEVER;
    private AttemptPhase phase = AttemptPhase.RUNNING;
    private boolean userWaits;
    private @Nullable AttemptOutcome outcome;

    JobAttempt(JobRequest job, ActiveNodes nodes, Hub hub, BlockingQueue<AttemptEvent> events, Deadline timeLimit) {
        this.job = job;
        this.nodes = nodes;
        this.hub = hub;
        this.events = events;
        this.timeLimit = timeLimit;
    }

    AttemptOutcome run(List<Placement> placements, PeOutput output) throws InterruptedException {
        var _ = hub.ending().thenAccept(ending -> events.add(new AttemptEvent.Ended(ending)));
        long heapFileBytes = nodes.heapFileBytes(placements);
        nodes.start(placements, share -> job.launch(share, hub, heapFileBytes), output);
        while (!nodes.isEmpty() || !events.isEmpty()) {
            AttemptEvent event = events.poll(timeLimit.orEarlier(nextStep).millisLeft(), MILLISECONDS);
            if (event != null) {
                handle(event);
            } else if (nextStep.hasPassed()) {
                escalate();
            } else if (timeLimit.hasPassed()) {
                timeOut();
            }
        }
        if (outcome == null && hub.ending().isDone()) {
            // The last host went before the hub's thread had queued its news.
            outcome = AttemptOutcome.of(hub.ending().join());
        }
        if (outcome == null) {
            return AttemptOutcome.SUCCESS;
        }
        // Finished work may have deleted its checkpoint, and would be done again from the start.
        return outcome.retry() && job.maxRestarts() > 0 && hub.allFinished()
                ? outcome.withLine("the job is not started again, since all its PEs had called finish()")
                        .withoutRetry()
                : outcome;
    }

    private void handle(AttemptEvent event) {
        switch (event) {
            case AttemptEvent.Reached _ -> {}
            case AttemptEvent.Exited(var host, int rank, int status) -> exited(host.label(), rank, status);
            case AttemptEvent.Done(var host) -> nodes.retire(host);
            case AttemptEvent.Lost(var host, String why) -> {
                if (nodes.lose(host, why)) {
                    lost(why);
                }
            }
            case AttemptEvent.Ended(JobEnding ending) -> end(AttemptOutcome.of(ending));
            case AttemptEvent.Signalled(Signal signal) -> signalled(signal);
            case AttemptEvent.Unwritable(var cause) ->
                abort(AttemptOutcome.unwritable(cause), "the job's output is closed");
        }
    }

    private void exited(String host, int rank, int status) {
        if (hub.exited(rank, host, status) && status != 0) {
            failAfterFinish(status, "PE " + rank + " (" + host + ") exited with status " + status + " after finish()");
        }
    }

    private void lost(String why) {
        if (hub.allFinished()) {
            failAfterFinish(1, why);
        } else {
            abort(AttemptOutcome.failure(1, why), why);
        }
    }

    /** The other PEs run on, since they need this one no more and may still have results to write. */
    private void failAfterFinish(int status, String summary) {
        if (outcome == null && !hub.ending().isDone()) {
            outcome = AttemptOutcome.failure(status, summary);
        }
    }

    private void signalled(Signal signal) {
        if (!signal.endsTheJob()) {
            nodes.signal(signal.name());
            return;
        }
        // Ctrl-C reaches the PEs and ssh as well, and their deaths may be seen first.
        if (outcome == null || outcome.retry()) {
            outcome = AttemptOutcome.of(signal);
        }
        boolean again = userWaits;
        userWaits = true;
        if (again || phase == AttemptPhase.KILLED) {
            kill();
        } else {
            signalToEnd(signal);
        }
    }

    private void timeOut() {
        timeLimit = Deadline.NEVER;
        userWaits = true;
        if (phase == AttemptPhase.RUNNING) {
            String reason = AttemptOutcome.timeLimitReached(job.timeout());
            abort(AttemptOutcome.timeout(hub.inquire(reason)), reason);
        } else if (phase == AttemptPhase.KILLED) {
            kill();
        }
    }

    /** Ends the job for a reason that the hub cannot know. */
    private void abort(AttemptOutcome cause, String summary) {
        if (!hub.ending().isDone()) {
            hub.end(new JobEnding(-1, cause.status(), false, summary, ""));
            end(cause);
        }
    }

    private void end(AttemptOutcome cause) {
        if (outcome == null) {
            outcome = cause;
        }
        if (phase == AttemptPhase.RUNNING) {
            phase = AttemptPhase.LEAVING;
            nextStep = Deadline.after(TIME_TO_LEAVE);
        }
    }

    private void escalate() {
        switch (phase) {
            case RUNNING, LEAVING -> signalToEnd(Signal.TERM);
            case SIGNALLED -> kill();
            case KILLED -> {
                nodes.close();
                nextStep = Deadline.NEVER;
            }
        }
    }

    private void signalToEnd(Signal signal) {
        nodes.signal(signal.name());
        phase = AttemptPhase.SIGNALLED;
        nextStep = Deadline.after(job.settings().get(LauncherSettings.SIGKILL_TIMEOUT));
    }

    private void kill() {
        nodes.signal("KILL");
        phase = AttemptPhase.KILLED;
        nextStep = userWaits ? Deadline.after(TIME_TO_DRAIN) : Deadline.NEVER;
    }
}
