package org.jshmem.launcher.node;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.jvm.ProcessSignals;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.topology.Topology;
import org.jspecify.annotations.Nullable;

/** The PEs that are children of this process, be it the launcher or a helper. */
public final class LocalNode implements Node {
    private final Workspace workspace;
    private final boolean ownStdin;
    private final Listener listener;
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final List<StreamForwarder> forwarders = new ArrayList<>();
    private volatile OutputStream stdin = OutputStream.nullOutputStream();
    private volatile boolean allEnded;
    private @Nullable Thread stdinCopier;

    private LocalNode(Workspace workspace, boolean ownStdin, Listener listener) {
        this.workspace = workspace;
        this.ownStdin = ownStdin;
        this.listener = listener;
        listener.reached(Topology.discover(), ProcessLimits.current());
    }

    /** A node whose PE 0, if it gets that one, reads this process's stdin. */
    public static LocalNode inLauncher(Workspace workspace, Listener listener) {
        return new LocalNode(workspace, true, listener);
    }

    /** A node whose PE 0, if it gets that one, reads what is written to {@link #stdin}. */
    public static LocalNode inHelper(Workspace workspace, Listener listener) {
        return new LocalNode(workspace, false, listener);
    }

    @Override
    public void start(NodeLaunch launch) {
        List<Thread> watchers = new ArrayList<>();
        PeCommand command = prepare(launch);
        boolean inherits = ownStdin && StdinReader.suitsAPe();
        for (NodeLaunch.PeLaunch pe : launch.pes()) {
            Process process = spawn(command.of(pe, inherits ? Redirect.INHERIT : Redirect.PIPE), launch, pe);
            if (pe.rank() == 0) {
                stdin = process.getOutputStream();
                if (ownStdin && !inherits) {
                    stdinCopier = BackgroundThreads.start("jshmem-stdin", () -> StdinReader.copyTo(stdin));
                }
            }
            forwarders.add(new StreamForwarder(
                    process.getInputStream(), bytes -> listener.output(pe.rank(), Channel.OUT, bytes)));
            forwarders.add(new StreamForwarder(
                    process.getErrorStream(), bytes -> listener.output(pe.rank(), Channel.ERR, bytes)));
            watchers.add(BackgroundThreads.start("jshmem-exit", () -> listener.exited(pe.rank(), process.waitFor())));
        }
        BackgroundThreads.start("jshmem-node", () -> {
            for (Thread watcher : watchers) {
                watcher.join();
            }
            workspace.descendants().end();
            allEnded = true;
            HostCleaner.sweepHeaps(launch.settings().getOrDefault(HostCleaner.HEAP_FOLDER, ""));
            List<Thread> drains = forwarders.stream()
                    .map(forwarder -> BackgroundThreads.start("jshmem-drain", forwarder::drain))
                    .toList();
            for (Thread drain : drains) {
                drain.join();
            }
            listener.done();
        });
    }

    /** PE 0's stdin, when that is a pipe. */
    public OutputStream stdin() {
        return stdin;
    }

    @Override
    public void signal(String name) {
        // Handles, because Process.destroy also closes the streams, and would lose a PE's last words.
        List<ProcessHandle> running = processes.stream()
                .filter(Process::isAlive)
                .map(Process::toHandle)
                .toList();
        switch (name) {
            case "KILL" -> {
                running.forEach(HostCleaner::killTree);
                if (!processes.isEmpty() && !allEnded) {
                    workspace.descendants().kill();
                }
            }
            case "TERM" -> running.forEach(ProcessHandle::destroy);
            default -> kill(name, running);
        }
    }

    /** Asks the PEs to end, and kills those that have not when the time is up. */
    public void stopWithin(Duration time) throws InterruptedException {
        signal("TERM");
        long deadline = System.nanoTime() + time.toNanos();
        for (Process process : processes) {
            process.waitFor(Duration.ofNanos(deadline - System.nanoTime()));
        }
        close();
    }

    @Override
    public void close() {
        signal("KILL");
        if (stdinCopier != null) {
            stdinCopier.interrupt();
        }
    }

    private PeCommand prepare(NodeLaunch launch) {
        try {
            return new PeCommand(launch, workspace);
        } catch (IOException e) {
            throw new Fault(Fault.FaultKind.SYSTEM, "Cannot link the program into the job's folder: " + e, e);
        }
    }

    private Process spawn(ProcessBuilder builder, NodeLaunch launch, NodeLaunch.PeLaunch pe) {
        // The PE inherits this, so a request to save cannot end it before it has joined the job.
        try (var _ = ProcessSignals.ignore(Signal.USR1.name())) {
            Process process = builder.start();
            processes.add(process);
            workspace.register(process.toHandle(), launch.settings());
            return process;
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot start PE " + pe.rank() + ". Check 'ulimit -n' and 'ulimit -u'. " + e.getMessage(),
                    e);
        }
    }

    /** Java itself can send only TERM and KILL. */
    private void kill(String name, List<ProcessHandle> targets) {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -s \"$@\"", "sh", name));
        targets.forEach(target -> command.add(Long.toString(target.pid())));
        try {
            new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
        } catch (IOException e) {
            listener.lost("Cannot pass SIG" + name + " on to the PEs: " + e.getMessage());
        }
    }
}
