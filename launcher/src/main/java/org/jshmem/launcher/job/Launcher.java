package org.jshmem.launcher.job;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.Console;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jshmem.bootstrap.hub.Hub;
import org.jshmem.launcher.node.BackgroundThreads;
import org.jshmem.launcher.node.Signal;
import org.jshmem.launcher.node.StandardStreams;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.mca.Settings;
import org.jshmem.placement.policies.Placement;
import org.jshmem.placement.policies.PlacementRequest;

/** Reaches a job's hosts, places its PEs and runs it, again if it fails and may. It tells the user each outcome. */
public final class Launcher {
    private static final Duration PROMPT_DELAY = Duration.ofMillis(100);
    private static final Duration TIME_TO_REPORT = Duration.ofSeconds(5);

    /** What is done with hosts that have all answered. */
    @FunctionalInterface
    private interface Work {
        AttemptOutcome with(ActiveNodes nodes, List<Placement> placements) throws InterruptedException;
    }

    private final PlacementRequest request;
    private final Settings settings;
    private final Workspace workspace;
    private final UserOutput userOutput;
    private final BlockingQueue<AttemptEvent> events = new LinkedBlockingQueue<>();

    public Launcher(PlacementRequest request, Settings settings, Workspace workspace, boolean tagOutput) {
        this.request = request;
        this.settings = settings;
        this.workspace = workspace;
        userOutput = new UserOutput(
                StandardStreams.OUT,
                StandardStreams.ERR,
                tagOutput,
                cause -> events.add(new AttemptEvent.Unwritable(cause)));
    }

    /** Asks the hosts what they are made of, starts nothing, and returns the exit status. */
    public int dryRun(Consumer<List<Placement>> onPlaced) throws InterruptedException {
        return report(onHosts(AttemptDeadline.NEVER, Duration.ZERO, (_, placements) -> {
            onPlaced.accept(placements);
            return AttemptOutcome.SUCCESS;
        }));
    }

    /** Returns the exit status. Calls {@code onPlaced} before each attempt's PEs start. */
    public int run(JobRequest job, Consumer<List<Placement>> onPlaced) throws InterruptedException {
        Signal.handleAll(signal -> events.add(new AttemptEvent.Signalled(signal)));
        AttemptDeadline timeLimit =
                job.timeout().isZero() ? AttemptDeadline.NEVER : AttemptDeadline.after(job.timeout());
        Work attempt = (nodes, placements) -> {
            onPlaced.accept(placements);
            boolean local = placements.stream().allMatch(pe -> pe.host().local());
            try (Hub hub = Hub.start(settings, placements.size(), local)) {
                CountDownLatch over = new CountDownLatch(1);
                BackgroundThreads.start("jshmem-prompts", () -> showPrompts(placements.size(), over));
                AttemptOutcome outcome = new JobAttempt(job, nodes, hub, events, timeLimit).run(placements);
                over.countDown();
                return outcome;
            }
        };
        for (int restart = 1; ; restart++) {
            AttemptOutcome outcome = onHosts(timeLimit, job.timeout(), attempt);
            if (!outcome.retry() || restart > job.maxRestarts()) {
                return report(outcome);
            }
            report(outcome);
            userOutput.say("jshmem: starting the job again (restart " + restart + " of " + job.maxRestarts() + ")");
            // What the user did meanwhile still counts; what the old nodes said does not.
            events.removeIf(
                    event -> !(event instanceof AttemptEvent.Signalled || event instanceof AttemptEvent.Unwritable));
        }
    }

    private AttemptOutcome onHosts(AttemptDeadline timeLimit, Duration timeout, Work work) throws InterruptedException {
        try (ActiveNodes nodes = new ActiveNodes(userOutput, events)) {
            nodes.connect(request.hosts(), settings, workspace);
            while (!nodes.allReached()) {
                Optional<AttemptOutcome> failure =
                        switch (events.poll(timeLimit.nanosLeft(), NANOSECONDS)) {
                            case null ->
                                Optional.of(AttemptOutcome.timeout(
                                        AttemptOutcome.timeLimitReached(timeout) + " before all hosts had answered"));
                            case AttemptEvent.Reached(var host, var topology, var limits) -> {
                                nodes.reached(host, topology, limits);
                                yield Optional.empty();
                            }
                            case AttemptEvent.Lost(var _, String why) -> Optional.of(AttemptOutcome.failure(1, why));
                            case AttemptEvent.Unwritable(var cause) -> Optional.of(AttemptOutcome.unwritable(cause));
                            case AttemptEvent.Signalled(var signal)
                            when signal.endsTheJob() -> Optional.of(AttemptOutcome.of(signal));
                            default -> Optional.empty();
                        };
                if (failure.isPresent()) {
                    return failure.get();
                }
            }
            return work.with(nodes, request.place(nodes::topology));
        }
    }

    /** Where somebody may be waiting to answer, or nothing can be mixed up, an unfinished line is not held back. */
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
    private void showPrompts(int pes, CountDownLatch over) throws InterruptedException {
        Thread.sleep(PROMPT_DELAY);
        Console console = System.console();
        if (pes == 1 || (console != null && console.isTerminal())) {
            while (!over.await(PROMPT_DELAY.toNanos(), NANOSECONDS)) {
                userOutput.showPrompt();
            }
        }
    }

    private int report(AttemptOutcome outcome) throws InterruptedException {
        if (!outcome.report().isEmpty()) {
            Thread writer = BackgroundThreads.start("jshmem-report", () -> userOutput.say(outcome.report()));
            // After a signal or a timeout, the user's output may be blocked for good.
            writer.join(outcome.retry() ? 0 : TIME_TO_REPORT.toMillis());
        }
        return outcome.status();
    }
}
