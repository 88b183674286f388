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
import org.jshmem.bootstrap.PlmSettings;
import org.jshmem.launcher.node.Launch;
import org.jshmem.launcher.node.Node;
import org.jshmem.launcher.node.Pump;
import org.jshmem.launcher.node.Stdin;
import org.jshmem.launcher.node.Threads;
import org.jshmem.launcher.node.UserEnvironment;
import org.jshmem.launcher.program.Program;
import org.jshmem.launcher.remote.Frame.Kind;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Settings;
import org.jshmem.topology.hosts.Host;
import org.jspecify.annotations.Nullable;

/** The launcher's end of a {@link Helper}. */
public final class RemoteNode implements Node {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration PATIENCE_AFTER_KILL = Duration.ofSeconds(3);

    private final String host;
    private final String agentName;
    private final Process agent;
    private final Link link;
    private final Pump complaints;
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
    private volatile @Nullable Cargo returned;
    /** New for each wait on the link, and null while the user's own output holds us up. */
    private volatile @Nullable Object wait;

    private RemoteNode(
            String host, List<String> command, Duration patience, Listener listener, Consumer<String> remarks)
            throws IOException {
        this.host = host;
        this.patience = patience;
        this.listener = listener;
        agentName = command.getFirst();
        ProcessBuilder builder = new ProcessBuilder(Agent.shielded(command));
        UserEnvironment.restore(builder.environment());
        agent = builder.start();
        Consumer<String> noise = line -> {
            if (!line.equals(Agent.NO_BINDING_NOTICE)) {
                remarks.accept(host + ": " + line);
            }
        };
        link = new Link(agent.getInputStream(), agent.getOutputStream(), noise);
        complaints = new Pump(
                agent.getErrorStream(),
                bytes -> new String(bytes, UTF_8).lines().forEach(noise));
    }

    /** Starts a helper. Whatever the agent and the host's login scripts print goes to {@code remarks}. */
    public static RemoteNode connect(Host host, Settings settings, Listener listener, Consumer<String> remarks) {
        List<String> command = Agent.command(host, settings, System.getenv());
        try {
            RemoteNode node =
                    new RemoteNode(host.label(), command, settings.get(PlmSettings.TIMEOUT), listener, remarks);
            Threads.start("jshmem-link", node::listen);
            Threads.start("jshmem-silence", node::watchForSilence);
            return node;
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.SYSTEM,
                    "Cannot run " + command.getFirst() + " to reach " + host.name()
                            + ". Install it, or name another command in plm_rsh_agent.",
                    e);
        }
    }

    @Override
    public void start(Launch launch) {
        launch.output().ifPresent(folder -> returned = new Cargo(folder.path()));
        sender.execute(() -> {
            try {
                deliver(launch);
            } catch (IOException | UncheckedIOException e) {
                fail("Cannot carry the program to " + host + ": " + e.getMessage() + ".");
            }
        });
    }

    private void deliver(Launch launch) throws IOException {
        Program program = launch.program();
        List<String> fingerprints = program.classPath().stream()
                .map(entry -> Cargo.fingerprint(entry, program))
                .toList();
        link.send(new Frame(Kind.OFFER, 0, new Offer(launch, fingerprints).encode()));
        List<String> wanted = List.of(lacking.join().split(" "));
        for (int i = 0; i < fingerprints.size(); i++) {
            Path entry = program.classPath().get(i);
            if (wanted.contains(Integer.toString(i)) && entry.toFile().exists()) {
                Cargo.send(link, entry, Helper.carriedName(i, entry), Cargo.MAX_ENTRY_BYTES);
            }
        }
        link.send(Frame.of(Kind.START));
        if (launch.pes().stream().anyMatch(pe -> pe.rank() == 0)) {
            var _ = closed.thenRun(Threads.start("jshmem-stdin", this::forwardStdin)::interrupt);
        }
    }

    @Override
    public void signal(String name) {
        if (name.equals("KILL")) {
            patience = PATIENCE_AFTER_KILL;
        }
        sender.execute(() -> tell(Frame.of(Kind.SIGNAL, 0, name)));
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
        for (byte[] bytes = Stdin.take(); bytes.length > 0; bytes = Stdin.take()) {
            tell(new Frame(Kind.STDIN, 0, bytes));
            stdinTaken.acquire();
        }
        tell(Frame.of(Kind.STDIN));
    }

    private void tell(Frame frame) {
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
                Frame frame = link.receive();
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

    private void handle(Frame frame) throws IOException {
        switch (frame.kind()) {
            case HELLO -> {
                if (frame.number() != Link.PROTOCOL) {
                    throw new IOException("it has another release of JSHMEM; install the same one on all hosts");
                }
                reached = true;
                Hello hello = Hello.decode(frame.text());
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

    private Cargo returnedFiles() throws IOException {
        Cargo cargo = returned;
        if (cargo == null) {
            throw new IOException("its helper sent a file that nobody asked for");
        }
        return cargo;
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
