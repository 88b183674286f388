package org.jshmem.launcher.node;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jshmem.mca.Fault;
import org.jshmem.topology.Topology;

/** The PEs that are children of this process, be it the launcher or a helper. */
public final class LocalNode implements Node {
    private final Workspace workspace;
    private final Redirect input;
    private final Listener listener;
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final List<Pump> pumps = new ArrayList<>();
    private volatile OutputStream stdin = OutputStream.nullOutputStream();

    private LocalNode(Workspace workspace, Redirect input, Listener listener) {
        this.workspace = workspace;
        this.input = input;
        this.listener = listener;
    }

    /** A node whose PE 0, if it gets that one, reads from {@code input}. */
    public static LocalNode open(Workspace workspace, Redirect input, Listener listener) {
        listener.reached(Topology.discover());
        return new LocalNode(workspace, input, listener);
    }

    @Override
    public void start(Launch launch) {
        List<Thread> watchers = new ArrayList<>();
        for (Launch.Pe pe : launch.pes()) {
            Process process = spawn(launch, pe);
            if (pe.rank() == 0) {
                stdin = process.getOutputStream();
            }
            pumps.add(new Pump(process.getInputStream(), bytes -> listener.output(pe.rank(), Channel.OUT, bytes)));
            pumps.add(new Pump(process.getErrorStream(), bytes -> listener.output(pe.rank(), Channel.ERR, bytes)));
            watchers.add(Threads.start("jshmem-exit", () -> listener.exited(pe.rank(), process.waitFor())));
        }
        Threads.start("jshmem-node", () -> {
            for (Thread watcher : watchers) {
                watcher.join();
            }
            Janitor.sweepHeaps(launch.settings().getOrDefault(Janitor.HEAP_FOLDER, ""));
            List<Thread> drains = pumps.stream()
                    .map(pump -> Threads.start("jshmem-drain", pump::drain))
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
            case "KILL" -> running.forEach(Janitor::killTree);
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
    }

    private Process spawn(Launch launch, Launch.Pe pe) {
        try {
            Process process = PeCommand.of(launch, pe, input).start();
            processes.add(process);
            workspace.entrust(process.toHandle(), launch.settings());
            return process;
        } catch (IOException e) {
            throw new Fault(Fault.Kind.SYSTEM, "Cannot start PE " + pe.rank() + ": " + e.getMessage(), e);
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
