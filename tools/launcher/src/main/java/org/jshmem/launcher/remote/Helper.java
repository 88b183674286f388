package org.jshmem.launcher.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import org.jshmem.launcher.node.BackgroundThreads;
import org.jshmem.launcher.node.LocalNode;
import org.jshmem.launcher.node.Node;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.Signal;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.remote.HelperMessage.HelperMessageKind;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.topology.Topology;

/** Runs one host's PEs for a launcher elsewhere. When its stdin ends, so do they. */
public final class Helper implements Node.Listener {
    private static final Duration HEARTBEAT = Duration.ofMillis(500);
    private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(1);

    private final HelperChannel channel;
    private final Workspace workspace;
    private final Path outputFolder;
    private final LocalNode node;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private volatile boolean hasLaunch;

    private Helper(HelperChannel channel, Workspace workspace) {
        this.channel = channel;
        this.workspace = workspace;
        outputFolder = workspace.resolve("output");
        node = LocalNode.inHelper(workspace, this);
    }

    /** Serves one launch, and returns the exit status. */
    public static int serve(InputStream in, OutputStream out) throws InterruptedException {
        Workspace workspace = Workspace.create();
        Helper helper = new Helper(new HelperChannel(in, out, System.err::println), workspace);
        // Slurm and a cloud's agent send their warning to this process rather than to the launcher.
        Signal.handle(List.of(Signal.USR1), signal -> helper.node.signal(signal.name()));
        BackgroundThreads.start("jshmem-channel", helper::serveLauncher);
        if (!helper.finished.join()) {
            // The workspace is left open: its guard sweeps once we and the PEs are gone.
            helper.node.stopWithin(TIME_FOR_HOOKS);
            // A host that got no PEs has not failed, and srun would report any other status.
            return helper.hasLaunch ? 1 : 0;
        }
        workspace.close();
        helper.tell(HelperMessage.of(HelperMessageKind.DONE));
        return 0;
    }

    private void serveLauncher() {
        try {
            BackgroundThreads.start("jshmem-heartbeat", () -> {
                while (!finished.isDone()) {
                    Thread.sleep(HEARTBEAT);
                    tell(HelperMessage.of(HelperMessageKind.ALIVE));
                }
            });
            node.start(receiveLaunch());
            while (true) {
                HelperMessage message = next();
                switch (message.kind()) {
                    case STDIN -> BackgroundThreads.start("jshmem-stdin", () -> writeToStdin(message.data()));
                    case SIGNAL -> node.signal(message.text());
                    default -> throw new IOException("the launcher sent " + message.kind() + " out of turn");
                }
            }
        } catch (IOException
                | Fault
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | NoSuchElementException e) {
            lost(String.valueOf(e.getMessage()));
        }
    }

    /** Takes the launch, asks for the files that this host lacks, and returns the launch as it applies here. */
    private NodeLaunch receiveLaunch() throws IOException {
        LaunchEncoding encoding = LaunchEncoding.decode(next().data(), Files.createDirectory(outputFolder));
        hasLaunch = true;
        NodeLaunch launch = encoding.launch();
        Path carried = workspace.resolve("carried");
        Map<Path, Path> replaced = new HashMap<>();
        StringJoiner lacking = new StringJoiner(" ");
        int index = 0;
        for (Path entry : launch.classPathEntries()) {
            if (!ClassPathFingerprint.of(entry, launch.directory())
                    .equals(encoding.fingerprints().get(index))) {
                lacking.add(Integer.toString(index));
                replaced.put(entry, carried.resolve(carriedName(index, entry)));
            }
            index++;
        }
        channel.send(HelperMessage.of(HelperMessageKind.NEED, 0, lacking.toString()));
        try (FileTransfer transfer = new FileTransfer(carried)) {
            for (HelperMessage message = next(); message.kind() != HelperMessageKind.START; message = next()) {
                transfer.receive(message);
            }
        }
        List<NodeLaunch.PeLaunch> pes = launch.pes().stream()
                .map(pe -> forThisHost(pe, replaced, launch.settings()))
                .toList();
        return new NodeLaunch(launch.directory(), launch.settings(), launch.output(), pes);
    }

    /** This host has neither the launcher's variables nor its parameter file, so the settings go as variables. */
    private static NodeLaunch.PeLaunch forThisHost(
            NodeLaunch.PeLaunch pe, Map<Path, Path> replaced, Map<String, String> settings) {
        Map<String, String> environment = new HashMap<>();
        settings.forEach((name, value) -> environment.put(Settings.variable(name), value));
        environment.putAll(pe.environment());
        List<Path> classPath = pe.program().classPath().stream()
                .map(entry -> replaced.getOrDefault(entry, entry))
                .toList();
        return new NodeLaunch.PeLaunch(
                pe.rank(), pe.program().withClassPath(classPath), pe.prefix(), pe.jvmFlags(), environment);
    }

    /** Where a class path entry is put on a host that lacks it. */
    static Path carriedName(int index, Path entry) {
        return Path.of(index + "-" + entry.normalize().getFileName());
    }

    private HelperMessage next() throws IOException {
        HelperMessage message = channel.receive();
        if (message == null) {
            throw new IOException("the launcher has gone");
        }
        return message;
    }

    private void writeToStdin(byte[] bytes) {
        try {
            if (bytes.length == 0) {
                node.stdin().close();
            } else {
                node.stdin().write(bytes);
                node.stdin().flush();
                tell(HelperMessage.of(HelperMessageKind.TAKEN));
            }
        } catch (IOException e) {
            // PE 0 reads no more. Without an answer, the launcher sends no more.
        }
    }

    @Override
    public void reached(Topology topology, ProcessLimits limits) {
        tell(HelperMessage.of(
                HelperMessageKind.HELLO, HelperChannel.PROTOCOL, new HelperGreeting(topology, limits).encode()));
    }

    @Override
    public void output(int rank, Node.Channel stream, byte[] bytes) {
        tell(new HelperMessage(
                stream == Node.Channel.OUT ? HelperMessageKind.STDOUT : HelperMessageKind.STDERR, rank, bytes));
    }

    @Override
    public void exited(int rank, int status) {
        tell(HelperMessage.of(HelperMessageKind.EXITED, rank, Integer.toString(status)));
    }

    @Override
    public void done() {
        try {
            FileTransfer.send(channel, outputFolder, Path.of(""), Long.MAX_VALUE);
            finished.complete(true);
        } catch (IOException e) {
            lost("cannot send the output files back: " + e.getMessage());
        }
    }

    @Override
    public void lost(String why) {
        tell(HelperMessage.of(HelperMessageKind.FAILED, 0, why));
        finished.complete(false);
    }

    private void tell(HelperMessage message) {
        try {
            channel.send(message);
        } catch (IOException e) {
            finished.complete(false);
        }
    }
}
