package org.jshmem.launcher.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jshmem.launcher.node.BackgroundThreads;
import org.jshmem.launcher.node.LocalNode;
import org.jshmem.launcher.node.Node;
import org.jshmem.launcher.node.NodeLaunch;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.launcher.remote.HelperMessage.HelperMessageKind;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.topology.Topology;

/** Runs one host's PEs for a launcher elsewhere. When its stdin ends, so do they. */
public final class Helper implements Node.Listener {
    private static final Duration HEARTBEAT = Duration.ofMillis(500);
    private static final Duration TIME_FOR_HOOKS = Duration.ofSeconds(1);

    private final HelperChannel link;
    private final Workspace workspace;
    private final Path outputFolder;
    private final LocalNode node;
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();

    private Helper(HelperChannel link, Workspace workspace) {
        this.link = link;
        this.workspace = workspace;
        outputFolder = workspace.resolve("output");
        node = LocalNode.inHelper(workspace, this);
    }

    /** Serves one launch, and returns the exit status. */
    public static int serve(InputStream in, OutputStream out) throws InterruptedException {
        Workspace workspace = Workspace.create();
        Helper helper = new Helper(new HelperChannel(in, out, System.err::println), workspace);
        BackgroundThreads.start("jshmem-link", helper::converse);
        if (!helper.finished.join()) {
            // The workspace is left open: its guard sweeps once we and the PEs are gone.
            helper.node.stopWithin(TIME_FOR_HOOKS);
            return 1;
        }
        workspace.close();
        helper.tell(HelperMessage.of(HelperMessageKind.DONE));
        return 0;
    }

    private void converse() {
        try {
            BackgroundThreads.start("jshmem-heartbeat", () -> {
                while (!finished.isDone()) {
                    Thread.sleep(HEARTBEAT);
                    tell(HelperMessage.of(HelperMessageKind.ALIVE));
                }
            });
            node.start(receiveLaunch());
            while (true) {
                HelperMessage frame = next();
                switch (frame.kind()) {
                    case STDIN -> BackgroundThreads.start("jshmem-stdin", () -> feed(frame.data()));
                    case SIGNAL -> node.signal(frame.text());
                    default -> throw new IOException("the launcher sent " + frame.kind() + " out of turn");
                }
            }
        } catch (IOException | Fault | IllegalArgumentException | NoSuchElementException e) {
            lost(String.valueOf(e.getMessage()));
        }
    }

    /** Takes the offer, asks for the files that this host lacks, and returns the launch as it applies here. */
    private NodeLaunch receiveLaunch() throws IOException {
        LaunchEncoding offer = LaunchEncoding.decode(next().data(), Files.createDirectory(outputFolder));
        NodeLaunch launch = offer.launch();
        UserProgram program = launch.program();
        Path carried = workspace.resolve("carried");
        List<Path> classPath = new ArrayList<>(program.classPath());
        StringJoiner lacking = new StringJoiner(" ");
        for (int i = 0; i < classPath.size(); i++) {
            if (!FileTransfer.fingerprint(classPath.get(i), program)
                    .equals(offer.fingerprints().get(i))) {
                lacking.add(Integer.toString(i));
                classPath.set(i, carried.resolve(carriedName(i, classPath.get(i))));
            }
        }
        link.send(HelperMessage.of(HelperMessageKind.NEED, 0, lacking.toString()));
        try (FileTransfer transfer = new FileTransfer(carried)) {
            for (HelperMessage frame = next(); frame.kind() != HelperMessageKind.START; frame = next()) {
                transfer.receive(frame);
            }
        }
        Map<String, String> inherited = asVariables(launch.settings());
        List<NodeLaunch.PeLaunch> pes = launch.pes().stream()
                .map(pe -> new NodeLaunch.PeLaunch(pe.rank(), pe.prefix(), pe.jvmFlags(), inherited)
                        .withVariables(pe.environment()))
                .toList();
        return new NodeLaunch(
                program.withClassPath(classPath), launch.directory(), launch.settings(), launch.output(), pes);
    }

    /** Where a class path entry is put on a host that lacks it. */
    static Path carriedName(int index, Path entry) {
        return Path.of(index + "-" + entry.normalize().getFileName());
    }

    /** This host has neither the launcher's variables nor its parameter file. */
    private static Map<String, String> asVariables(Map<String, String> settings) {
        return settings.entrySet().stream()
                .collect(Collectors.toMap(entry -> Settings.variable(entry.getKey()), Map.Entry::getValue));
    }

    private HelperMessage next() throws IOException {
        HelperMessage frame = link.receive();
        if (frame == null) {
            throw new IOException("the launcher has gone");
        }
        return frame;
    }

    private void feed(byte[] bytes) {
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
    public void output(int rank, Node.Channel channel, byte[] bytes) {
        tell(new HelperMessage(
                channel == Node.Channel.OUT ? HelperMessageKind.STDOUT : HelperMessageKind.STDERR, rank, bytes));
    }

    @Override
    public void exited(int rank, int status) {
        tell(HelperMessage.of(HelperMessageKind.EXITED, rank, Integer.toString(status)));
    }

    @Override
    public void done() {
        try {
            FileTransfer.send(link, outputFolder, Path.of(""), Long.MAX_VALUE);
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

    private void tell(HelperMessage frame) {
        try {
            link.send(frame);
        } catch (IOException e) {
            finished.complete(false);
        }
    }
}
