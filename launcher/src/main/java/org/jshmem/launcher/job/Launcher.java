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
import org.jshmem.bootstrap.Hub;
import org.jshmem.launcher.node.Signal;
import org.jshmem.launcher.node.StandardStreams;
import org.jshmem.launcher.node.Threads;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.mca.Settings;
import org.jshmem.topology.placement.Placement;
import org.jshmem.topology.placement.PlacementRequest;

/** Reaches a job's hosts, places its PEs and runs it, again if it fails and may. It tells the user each outcome. */
public final class Launcher {
    private static final Duration PROMPT_DELAY = Duration.ofMillis(100);
    private static final Duration TIME_TO_REPORT = Duration.ofSeconds(5);

    /** What is done with hosts that have all answered. */
    @FunctionalInterface
    private interface Work {
        Outcome with(Nodes nodes, List<Placement> placements) throws InterruptedException;
    }

    private final PlacementRequest request;
    private final Settings settings;
    private final Workspace workspace;
    private final Terminal terminal;
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

    public Launcher(PlacementRequest request, Settings settings, Workspace workspace, boolean tagOutput) {
        this.request = request;
        this.settings = settings;
        this.workspace = workspace;
        terminal = new Terminal(
                StandardStreams.OUT, StandardStreams.ERR, tagOutput, cause -> events.add(new Event.Unwritable(cause)));
    }

    /** Asks the hosts what they are made of, starts nothing, and returns the exit status. */
    public int dryRun(Consumer<List<Placement>> onPlaced) throws InterruptedException {
        return report(onHosts(Alarm.NEVER, Duration.ZERO, (_, placements) -> {
            onPlaced.accept(placements);
            return Outcome.SUCCESS;
        }));
    }

    /** Returns the exit status. Calls {@code onPlaced} before each attempt's PEs start. */
    public int run(JobRequest job, Consumer<List<Placement>> onPlaced) throws InterruptedException {
        Signal.handleAll(signal -> events.add(new Event.Signalled(signal)));
        Alarm timeLimit = job.timeout().isZero() ? Alarm.NEVER : Alarm.after(job.timeout());
        Work attempt = (nodes, placements) -> {
            onPlaced.accept(placements);
            boolean local = placements.stream().allMatch(pe -> pe.host().local());
            try (Hub hub = Hub.start(settings, placements.size(), local)) {
                CountDownLatch over = new CountDownLatch(1);
                Threads.start("jshmem-prompts", () -> showPrompts(placements.size(), over));
                Outcome outcome = new Attempt(job, nodes, hub, events, timeLimit).run(placements);
                over.countDown();
                return outcome;
            }
        };
        for (int restart = 1; ; restart++) {
            Outcome outcome = onHosts(timeLimit, job.timeout(), attempt);
            if (!outcome.retry() || restart > job.maxRestarts()) {
                return report(outcome);
            }
            report(outcome);
            terminal.say("jshmem: starting the job again (restart " + restart + " of " + job.maxRestarts() + ")");
            // What the user did meanwhile still counts; what the old nodes said does not.
            events.removeIf(event -> !(event instanceof Event.Signalled || event instanceof Event.Unwritable));
        }
    }

    private Outcome onHosts(Alarm timeLimit, Duration timeout, Work work) throws InterruptedException {
        try (Nodes nodes = new Nodes(terminal, events)) {
            nodes.connect(request.hosts(), settings, workspace);
            while (!nodes.allReached()) {
                Optional<Outcome> failure =
                        switch (events.poll(timeLimit.nanosLeft(), NANOSECONDS)) {
                            case null ->
                                Optional.of(Outcome.timeout(
                                        Outcome.timeLimitReached(timeout) + " before all hosts had answered"));
                            case Event.Reached(var host, var topology, var limits) -> {
                                nodes.reached(host, topology, limits);
                                yield Optional.empty();
                            }
                            case Event.Lost(var _, String why) -> Optional.of(Outcome.failure(1, why));
                            case Event.Unwritable(var cause) -> Optional.of(Outcome.unwritable(cause));
                            case Event.Signalled(var signal)
                            when signal.endsTheJob() -> Optional.of(Outcome.of(signal));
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
                terminal.showPrompt();
            }
        }
    }

    private int report(Outcome outcome) throws InterruptedException {
        if (!outcome.report().isEmpty()) {
            Thread writer = Threads.start("jshmem-report", () -> terminal.say(outcome.report()));
            // After a signal or a timeout, the user's output may be blocked for good.
            writer.join(outcome.retry() ? 0 : TIME_TO_REPORT.toMillis());
        }
        return outcome.status();
    }
}
