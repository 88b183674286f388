package org.jshmem.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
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
import org.jshmem.launcher.node.StdinReplay;
import org.jshmem.launcher.node.StreamForwarder;
import org.jshmem.launcher.node.UserEnvironment;
import org.jshmem.launcher.remote.HelperMessage.HelperMessageKind;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.net.NetworkSettings;
import org.jshmem.placement.hosts.JobHost;
import org.jspecify.annotations.Nullable;

/** The launcher's end of a {@link Helper}. */
public final class RemoteNode implements Node {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration SILENCE_LIMIT_AFTER_KILL = Duration.ofSeconds(3);

    private final String host;
    private final boolean isPretend;
    private final String agentName;
    private final boolean encrypts;
    private final Process agent;
    private final HelperChannel channel;
    private final StreamForwarder agentErrors;
    private final Listener listener;
    private final Duration silenceLimit;
    private final CompletableFuture<String> lacking = new CompletableFuture<>();
    private final Semaphore stdinTaken = new Semaphore(0);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final AtomicBoolean over = new AtomicBoolean();
    /** Sends in order, and blocks in place of the caller when the host is stuck. */
    private final ExecutorService sender =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory());

    private volatile boolean reached;
    private volatile boolean killed;
    private volatile @Nullable FileTransfer returned;
    /** New for each wait on the channel, and null while the user's own output holds us up. */
    private volatile @Nullable Object wait;

    private RemoteNode(
            String host, List<String> command, Settings settings, Listener listener, Consumer<String> remarks)
            throws IOException {
        this.host = host;
        this.listener = listener;
        silenceLimit = settings.get(LauncherSettings.TIMEOUT);
        isPretend = hostsArePretend(settings);
        agentName = isPretend ? "its helper" : command.getFirst();
        // The launch holds the job's secret, and of the usual agents only ssh hides what it carries.
        encrypts = switch (settings.get(NetworkSettings.ENCRYPT)) {
            case ON -> true;
            case OFF -> false;
            case AUTO -> !isPretend && !Path.of(agentName).endsWith("ssh");
        };
        ProcessBuilder builder =
                new ProcessBuilder(RemoteStartCommand.withoutHarmfulSignalsOrVariables(command, System.getenv()));
        UserEnvironment.restore(builder.environment());
        agent = builder.start();
        Consumer<String> noise = line -> {
            if (!line.equals(RemoteStartCommand.NO_BINDING_NOTICE)) {
                remarks.accept(host + ": " + line);
            }
        };
        channel = new HelperChannel(agent.getInputStream(), agent.getOutputStream(), noise);
        agentErrors = new StreamForwarder(
                agent.getErrorStream(),
                bytes -> new String(bytes, UTF_8).lines().forEach(noise));
    }

    /** Whether every helper is a process on this machine, whatever its host is called. */
    public static boolean hostsArePretend(Settings settings) {
        return settings.get(LauncherSettings.STARTER) == LauncherSettings.HelperStarter.LOCAL;
    }

    /** Starts a helper. Whatever the agent and the host's login scripts print goes to {@code remarks}. */
    public static RemoteNode connect(JobHost host, Settings settings, Listener listener, Consumer<String> remarks) {
        List<String> command = RemoteStartCommand.command(host, settings, UserEnvironment.get());
        try {
            RemoteNode node = new RemoteNode(host.label(), command, settings, listener, remarks);
            if (node.isPretend) {
                remarks.accept("jshmem: the pretend host " + host.label() + " is process " + node.agent.pid());
            }
            BackgroundThreads.start("jshmem-channel", node::listen);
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
        List<Path> entries = launch.classPathEntries();
        List<String> fingerprints = new ArrayList<>();
        for (Path entry : entries) {
            fingerprints.add(ClassPathFingerprint.of(entry, launch.directory()));
            if (fingerprints.getLast().equals(ClassPathFingerprint.TOO_MANY_FILES)) {
                throw new IOException(entry + " has over " + ClassPathFingerprint.MAX_FILES
                        + " files to compare with that host's; give -cp a jar, or a folder of classes alone");
            }
        }
        if (encrypts) {
            channel.startEncrypting();
        }
        channel.send(new HelperMessage(HelperMessageKind.LAUNCH, 0, new LaunchEncoding(launch, fingerprints).encode()));
        List<String> wanted = List.of(lacking.join().split(" "));
        for (int i = 0; i < fingerprints.size(); i++) {
            Path entry = entries.get(i);
            if (wanted.contains(Integer.toString(i)) && entry.toFile().exists()) {
                FileTransfer.send(channel, entry, Helper.carriedName(i, entry), FileTransfer.MAX_ENTRY_BYTES);
            }
        }
        channel.send(HelperMessage.of(HelperMessageKind.START));
        if (launch.pes().stream().anyMatch(pe -> pe.rank() == 0)) {
            var _ = closed.thenRun(BackgroundThreads.start("jshmem-stdin", this::forwardStdin)::interrupt);
        }
    }

    @Override
    public void signal(String name) {
        if (name.equals("KILL")) {
            killed = true;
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
        sender.execute(() -> Quietly.close(agent.getOutputStream()));
        sender.shutdown();
    }

    private void forwardStdin() throws InterruptedException {
        StdinReplay.StdinChunks input = StdinReplay.open();
        for (byte[] bytes = input.next(); bytes.length > 0; bytes = input.next()) {
            tell(new HelperMessage(HelperMessageKind.STDIN, 0, bytes));
            stdinTaken.acquire();
        }
        tell(HelperMessage.of(HelperMessageKind.STDIN));
    }

    private void tell(HelperMessage message) {
        try {
            channel.send(message);
        } catch (IOException e) {
            // The listening thread finds the channel's end too, and knows more.
        }
    }

    private void listen() throws InterruptedException {
        try {
            while (!over.get()) {
                wait = new Object();
                HelperMessage message = channel.receive();
                wait = null;
                if (message == null) {
                    explainEnd();
                } else if (!over.get()) {
                    handle(message);
                }
            }
        } catch (IOException | IllegalArgumentException | Fault e) {
            fail("Lost " + host + ": " + e.getMessage() + ".");
        }
    }

    private void handle(HelperMessage message) throws IOException {
        switch (message.kind()) {
            case HELLO -> {
                if (message.number() != HelperChannel.PROTOCOL) {
                    throw new IOException("it has another release of JSHMEM; install the same one on all hosts");
                }
                reached = true;
                HelperGreeting greeting = HelperGreeting.decode(message.text());
                listener.reached(greeting.topology(), greeting.limits());
            }
            case NEED -> lacking.complete(message.text());
            case TAKEN -> stdinTaken.release();
            case STDOUT -> listener.output(message.number(), Channel.OUT, message.data());
            case STDERR -> listener.output(message.number(), Channel.ERR, message.data());
            case EXITED -> listener.exited(message.number(), Integer.parseInt(message.text()));
            case FILE, BYTES -> returnedFiles().receive(message);
            case ALIVE -> {}
            case FAILED -> fail("The helper on " + host + " failed: " + message.text());
            case DONE -> finish();
            default -> throw new IOException("its helper sent " + message.kind() + " out of turn");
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
        agentErrors.drain();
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
            Duration limit = killed ? SILENCE_LIMIT_AFTER_KILL : silenceLimit;
            if (!limit.isZero() && silence.compareTo(limit) >= 0) {
                String time = silence.toSeconds() + " s" + (killed ? ". " : " (plm_timeout). ");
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
            // A stopped helper would never see SIGTERM, while srun needs that to end its step.
            var _ = isPretend
                    ? agent.toHandle().destroyForcibly()
                    : agent.toHandle().destroy();
            listener.lost(message);
        }
    }
}
