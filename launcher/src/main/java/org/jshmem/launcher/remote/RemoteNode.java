package org.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jshmem.bootstrap.job.LauncherSettings;
import org.jshmem.launcher.node.BackgroundThreads;
import org.jshmem.launcher.node.Node;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.StdinReader;
import org.jshmem.launcher.node.StreamForwarder;
import org.jshmem.launcher.node.UserEnvironment;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.launcher.remote.HelperMessage.HelperMessageKind;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.JobHost;
import org.jspecify.annotations.Nullable;

/** The launcher's end of a {@link Helper}. */
public final class RemoteNode implements Node {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration PATIENCE_AFTER_KILL = Duration.ofSeconds(3);

    private final String host;
    private final String agentName;
    private final Process agent;
    private final HelperChannel link;
    private final StreamForwarder complaints;
    private final Listener listener;
    private final CompletableFuture<String> lacking = new CompletableFuture<>();
    private final Semaphore stdinTaken = new Semaphore(0);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final AtomicBoolean over = new AtomicBoolean();
    /** Sends in order, and blocks in place of the caller when the host is stuck. */
    private final ExecutorService sender =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    private volatile boolean reached;
    private volatile Duration patience;
    private volatile @Nullable FileTransfer returned;
    /** New for each wait on the link, and null while the user's own output holds us up. */
    private volatile @Nullable Object wait;

    private RemoteNode(
            String host, List<String> command, Duration patience, Listener listener, Consumer<String> remarks)
            throws IOException {
        this.host = host;
        this.patience = patience;
        this.listener = listener;
        agentName = command.getFirst();
        ProcessBuilder builder = new ProcessBuilder(RemoteStartCommand.shielded(command));
        UserEnvironment.restore(builder.environment());
        agent = builder.start();
        Consumer<String> noise = line -> {
            if (!line.equals(RemoteStartCommand.NO_BINDING_NOTICE)) {
                remarks.accept(host + ": " + line);
            }
        };
        link = new HelperChannel(agent.getInputStream(), agent.getOutputStream(), noise);
        complaints = new StreamForwarder(
                agent.getErrorStream(),
                bytes -> new String(bytes, UTF_8).lines().forEach(noise));
    }

    /** Starts a helper. Whatever the agent and the host's login scripts print goes to {@code remarks}. */
    public static RemoteNode connect(JobHost host, Settings settings, Listener listener, Consumer<String> remarks) {
        List<String> command = RemoteStartCommand.command(host, settings, System.getenv());
        try {
            RemoteNode node =
                    new RemoteNode(host.label(), command, settings.get(LauncherSettings.TIMEOUT), listener, remarks);
            BackgroundThreads.start("jshmem-link", node::listen);
            BackgroundThreads.start("jshmem-silence", node::watchForSilence);
            return node;
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot run " + command.getFirst() + " to reach " + host.name()
                            + ". Install it, or name another command in plm_rsh_agent.",
                    e);
        }
    }

    @Override
    public void start(NodeLaunch launch) {
        launch.output().ifPresent(folder -> returned = new FileTransfer(folder.path()));
        sender.execute(() -> {
            try {
                deliver(launch);
            } catch (IOException | UncheckedIOException e) {
                fail("Cannot carry the program to " + host + ": " + e.getMessage() + ".");
            }
        });
    }

    private void deliver(NodeLaunch launch) throws IOException {
        UserProgram program = launch.program();
        List<String> fingerprints = program.classPath().stream()
                .map(entry -> FileTransfer.fingerprint(entry, program))
                .toList();
        link.send(new HelperMessage(HelperMessageKind.OFFER, 0, new LaunchEncoding(launch, fingerprints).encode()));
        List<String> wanted = List.of(lacking.join().split(" "));
        for (int i = 0; i < fingerprints.size(); i++) {
            Path entry = program.classPath().get(i);
            if (wanted.contains(Integer.toString(i)) && entry.toFile().exists()) {
                FileTransfer.send(link, entry, Helper.carriedName(i, entry), FileTransfer.MAX_ENTRY_BYTES);
            }
        }
        link.send(HelperMessage.of(HelperMessageKind.START));
        if (launch.pes().stream().anyMatch(pe -> pe.rank() == 0)) {
            var _ = closed.thenRun(BackgroundThreads.start("jshmem-stdin", this::forwardStdin)::interrupt);
        }
    }

    @Override
    public void signal(String name) {
        if (name.equals("KILL")) {
            patience = PATIENCE_AFTER_KILL;
        }
        sender.execute(() -> tell(HelperMessage.of(HelperMessageKind.SIGNAL, 0, name)));
    }

    /** The helper takes the end of its stdin as the order to kill its PEs and clean up. */
    @Override
    public void close() {
        over.set(true);
        closed.complete(true);
        if (!reached) {
            agent.toHandle().destroy();
        }
        sender.execute(this::hangUp);
        sender.shutdown();
    }

    private void hangUp() {
        try {
            agent.getOutputStream().close();
        } catch (IOException e) {
            // The agent has gone already.
        }
    }

    private void forwardStdin() throws InterruptedException {
        for (byte[] bytes = StdinReader.take(); bytes.length > 0; bytes = StdinReader.take()) {
            tell(new HelperMessage(HelperMessageKind.STDIN, 0, bytes));
            stdinTaken.acquire();
        }
        tell(HelperMessage.of(HelperMessageKind.STDIN));
    }

    private void tell(HelperMessage frame) {
        try {
            link.send(frame);
        } catch (IOException e) {
            // The listening thread finds the link's end too, and knows more.
        }
    }

    private void listen() throws InterruptedException {
        try {
            while (!over.get()) {
                wait = new Object();
                HelperMessage frame = link.receive();
                wait = null;
                if (frame == null) {
                    explainEnd();
                } else {
                    handle(frame);
                }
            }
        } catch (IOException | IllegalArgumentException | Fault e) {
            fail("Lost " + host + ": " + e.getMessage() + ".");
        }
    }

    private void handle(HelperMessage frame) throws IOException {
        switch (frame.kind()) {
            case HELLO -> {
                if (frame.number() != HelperChannel.PROTOCOL) {
                    throw new IOException("it has another release of JSHMEM; install the same one on all hosts");
                }
                reached = true;
                HelperGreeting hello = HelperGreeting.decode(frame.text());
                listener.reached(hello.topology(), hello.limits());
            }
            case NEED -> lacking.complete(frame.text());
            case TAKEN -> stdinTaken.release();
            case STDOUT -> listener.output(frame.number(), Channel.OUT, frame.data());
            case STDERR -> listener.output(frame.number(), Channel.ERR, frame.data());
            case EXITED -> listener.exited(frame.number(), Integer.parseInt(frame.text()));
            case FILE, BYTES -> returnedFiles().receive(frame);
            case ALIVE -> {}
            case FAILED -> fail("The helper on " + host + " failed: " + frame.text());
            case DONE -> finish();
            default -> throw new IOException("its helper sent " + frame.kind() + " out of turn");
        }
    }

    private FileTransfer returnedFiles() throws IOException {
        FileTransfer transfer = returned;
        if (transfer == null) {
            throw new IOException("its helper sent a file that nobody asked for");
        }
        return transfer;
    }

    private void finish() throws IOException {
        if (returned != null) {
            returnedFiles().close();
        }
        if (!over.getAndSet(true)) {
            listener.done();
        }
    }

    private void explainEnd() throws InterruptedException {
        String end = agentName
                + (agent.waitFor(1, TimeUnit.SECONDS) ? " exited with status " + agent.exitValue() : " hung up");
        complaints.drain();
        fail(
                reached
                        ? "Lost " + host + ": " + end + ". Check that the host and the network are up."
                        : "Cannot start a helper on " + host + ": " + end + ". " + startAdvice());
    }

    /** Counts ticks, not time: while the launcher itself is stopped, nobody else is to blame. */
    private void watchForSilence() throws InterruptedException {
        Duration silence = Duration.ZERO;
        while (!over.get()) {
            Object before = wait;
            Thread.sleep(TICK);
            silence = before != null && before.equals(wait) ? silence.plus(TICK) : Duration.ZERO;
            if (!patience.isZero() && silence.compareTo(patience) >= 0) {
                String time = silence.toSeconds() + " s (plm_timeout). ";
                fail(
                        reached
                                ? "Lost " + host + ": its helper has been silent for " + time
                                        + "Check that the host and the network are up."
                                : "Cannot start a helper on " + host + ": no answer in " + time + startAdvice());
            }
        }
    }

    private String startAdvice() {
        return "Check that " + agentName + " reaches it without a password, and that it has a JDK 25 and JSHMEM at the "
                + "same path as here (or name its path in plm_launch_agent).";
    }

    private void fail(String message) {
        if (!over.getAndSet(true)) {
            agent.toHandle().destroy();
            listener.lost(message);
        }
    }
}
