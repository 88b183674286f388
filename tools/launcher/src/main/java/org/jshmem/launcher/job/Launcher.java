package org.jshmem.launcher.job;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.Console;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jshmem.bootstrap.hub.Hub;
import org.jshmem.launcher.node.BackgroundThreads;
import org.jshmem.launcher.node.Signal;
import org.jshmem.launcher.node.StandardStreams;
import org.jshmem.launcher.node.StdinReplay;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.remote.RemoteNode;
import org.jshmem.mca.Settings;
import org.jshmem.net.Deadline;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.placement.policies.Placement;
import org.jshmem.placement.policies.PlacementRequest;
import org.jspecify.annotations.Nullable;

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
    private @Nullable PeOutput peOutput;

    public Launcher(PlacementRequest request, Settings settings, Workspace workspace, boolean tagOutput) {
        this.request = request;
        this.settings = settings;
        this.workspace = workspace;
        userOutput = new UserOutput(StandardStreams.OUT, StandardStreams.ERR, tagOutput, this::unwritable);
    }

    /** Asks the hosts what they are made of, starts nothing, and returns the exit status. */
    public int dryRun(OptionalInt minPes, Consumer<List<Placement>> onPlaced) throws InterruptedException {
        return report(onHosts(new RemainingHosts(request, minPes), Deadline.NEVER, Duration.ZERO, (_, placements) -> {
            onPlaced.accept(placements);
            return AttemptOutcome.SUCCESS;
        }));
    }

    /** Returns the exit status. Calls {@code onPlaced} before each attempt's PEs start. */
    public int run(JobRequest job, Consumer<List<Placement>> onPlaced) throws InterruptedException {
        Signal.handle(List.of(Signal.values()), signal -> events.add(new AttemptEvent.Signalled(signal)));
        Deadline timeLimit = Deadline.ofLimit(job.timeout());
        RemainingHosts hosts = new RemainingHosts(request, job.minPes());
        if (job.maxRestarts() > 0) {
            StdinReplay.prepare(workspace.resolve("stdin"));
        }
        for (int restart = 1; ; restart++) {
            AttemptOutcome outcome = onHosts(hosts, timeLimit, job.timeout(), (nodes, placements) -> {
                onPlaced.accept(placements);
                return attempt(job, nodes, placements, timeLimit);
            });
            int status = report(outcome);
            if (!outcome.retry() || restart > job.maxRestarts()) {
                return status;
            }
            Optional<String> inputLost = StdinReplay.rewind();
            if (inputLost.isPresent()) {
                userOutput.say("jshmem: the job is not started again, since its stdin could not be kept: "
                        + inputLost.get() + ". Give it a file instead.");
                return status;
            }
            userOutput.say("jshmem: starting the job again (restart " + restart + " of " + job.maxRestarts() + ")");
            // What the user did meanwhile still counts; what the old nodes said does not.
            events.removeIf(
                    event -> !(event instanceof AttemptEvent.Signalled || event instanceof AttemptEvent.Unwritable));
        }
    }

    private AttemptOutcome onHosts(RemainingHosts hosts, Deadline timeLimit, Duration timeout, Work work)
            throws InterruptedException {
        try (ActiveNodes nodes = new ActiveNodes(settings, workspace, userOutput::say, events)) {
            Optional<AttemptOutcome> failure = reach(hosts, nodes, timeLimit, timeout)
                    .or(() -> hosts.whyTooFewPes()
                            .map(why -> AttemptOutcome.failure(1, why).withoutRetry()));
            if (failure.isPresent()) {
                return failure.get();
            }
            List<Placement> placements = hosts.place();
            hosts.droppedHostsNotice(placements.size()).ifPresent(userOutput::say);
            AttemptOutcome outcome = work.with(nodes, placements);
            return outcome.retry() && hosts.mayDrop() ? dropLost(hosts, nodes, outcome) : outcome;
        }
    }

    /** Waits until each host has answered or is dropped. Returns what stands in the way of that. */
    private Optional<AttemptOutcome> reach(
            RemainingHosts hosts, ActiveNodes nodes, Deadline timeLimit, Duration timeout) throws InterruptedException {
        nodes.connect(hosts.list());
        while (!nodes.allAnswered()) {
            switch (events.poll(timeLimit.millisLeft(), MILLISECONDS)) {
                case null -> {
                    if (timeLimit.hasPassed()) {
                        return Optional.of(AttemptOutcome.timeout(
                                AttemptOutcome.timeLimitReached(timeout) + " before all hosts had answered"));
                    }
                }
                case AttemptEvent.Reached(var host, var topology, var limits) -> {
                    hosts.reached(host, topology);
                    nodes.reached(host, limits);
                }
                case AttemptEvent.Lost(var host, String why) -> {
                    if (!hosts.mayDrop()) {
                        return Optional.of(AttemptOutcome.failure(1, why));
                    }
                    userOutput.say("jshmem: " + why);
                    hosts.drop(host);
                    nodes.lose(host, why);
                }
                case AttemptEvent.Unwritable(var cause) -> {
                    return Optional.of(AttemptOutcome.unwritable(cause));
                }
                case AttemptEvent.Signalled(var signal)
                when signal.endsTheJob() -> {
                    return Optional.of(AttemptOutcome.of(signal));
                }
                default -> {}
            }
        }
        return Optional.empty();
    }

    /** A host's loss is often first seen as the death of one of its PEs, so it counts whatever the first cause was. */
    private static AttemptOutcome dropLost(RemainingHosts hosts, ActiveNodes nodes, AttemptOutcome firstCause) {
        nodes.losses().keySet().forEach(hosts::drop);
        AttemptOutcome outcome = firstCause;
        for (String why : nodes.losses().values()) {
            outcome = outcome.withLine(why);
        }
        return hosts.whyTooFewPes()
                .map(outcome::withLine)
                .map(AttemptOutcome::withoutRetry)
                .orElse(outcome);
    }

    private AttemptOutcome attempt(JobRequest job, ActiveNodes nodes, List<Placement> placements, Deadline timeLimit)
            throws InterruptedException {
        PeOutput output = outputFor(job, placements);
        boolean oneMachine = placements.stream().allMatch(pe -> isThisMachine(pe.host()));
        try (Hub hub = Hub.start(settings, placements.size(), oneMachine)) {
            CountDownLatch over = new CountDownLatch(1);
            BackgroundThreads.start("jshmem-prompts", () -> showPrompts(placements.size(), over));
            AttemptOutcome outcome = new JobAttempt(job, nodes, hub, events, timeLimit).run(placements, output);
            over.countDown();
            return outcome;
        }
    }

    private PeOutput outputFor(JobRequest job, List<Placement> placements) {
        int pes = placements.size();
        if (peOutput == null) {
            job.debug().ifPresent(debug -> debug.checkRank(pes));
            // The files come first, since the user's output may be blocked.
            peOutput = job.outputCopies()
                    .map(folder -> new PeOutputFiles(folder, pes, this::unwritable).andThen(userOutput))
                    .orElse(userOutput);
        }
        return job.debug()
                .filter(debug -> debug.rank() < pes)
                .map(debug -> {
                    JobHost host = placements.get(debug.rank()).host();
                    return debug.announcer(host, isThisMachine(host), userOutput::say);
                })
                .map(peOutput::andThen)
                .orElse(peOutput);
    }

    private boolean isThisMachine(JobHost host) {
        return host.local() || RemoteNode.hostsArePretend(settings);
    }

    private void unwritable(IOException cause) {
        events.add(new AttemptEvent.Unwritable(cause));
    }

    /** Where somebody may be waiting to answer, or nothing can be mixed up, an unfinished line is not held back. */
    @SuppressWarnings("SystemConsoleNull") // Since JDK 25 it is null again without a terminal.
    private void showPrompts(int pes, CountDownLatch over) throws InterruptedException {
        Thread.sleep(PROMPT_DELAY);
        Console console = System.console();
        if (pes == 1 || (console != null && console.isTerminal())) {
            while (!over.await(PROMPT_DELAY.toMillis(), MILLISECONDS)) {
                userOutput.showPrompt();
            }
        }
    }

    private int report(AttemptOutcome outcome) throws InterruptedException {
        if (!outcome.report().isEmpty()) {
            Thread writer = BackgroundThreads.start("jshmem-report", () -> {
                userOutput.endStreams();
                userOutput.say(outcome.report());
            });
            // After a signal or a timeout, the user's output may be blocked for good.
            writer.join(outcome.retry() ? 0 : TIME_TO_REPORT.toMillis());
        }
        return outcome.status();
    }
}
