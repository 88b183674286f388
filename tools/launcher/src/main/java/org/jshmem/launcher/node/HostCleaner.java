package org.jshmem.launcher.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.HeapFiles;

/** Cleans a host after a job. As a program, it does so for a launcher or helper that was killed. */
public final class HostCleaner {
    /** The file in a workspace that lists its PEs, one per line. */
    static final String PROCESSES = "processes";
    /** A setting, and the file in a workspace that holds its value. */
    static final String HEAP_FOLDER = "memheap_dir";

    private static final Duration POLL = Duration.ofMillis(20);
    private static final int MAX_POLLS = 50;

    private HostCleaner() {}

    /** Takes the folder of a {@link Workspace}, and the number of its {@link DescendantProcesses}. */
    public static void main(String[] args) throws IOException, InterruptedException {
        Path folder = Path.of(args[0]);
        Path list = folder.resolve(PROCESSES);
        List<String> lines = Files.exists(list) ? Files.readAllLines(list) : List.of();
        List<ProcessHandle> orphans = lines.stream()
                .flatMap(line -> ProcessHandle.of(Long.parseLong(line.split(" ")[0])).stream()
                        .filter(process -> identify(process).equals(line)))
                .toList();
        orphans.forEach(HostCleaner::killTree);
        new DescendantProcesses(Long.parseLong(args[1])).kill();
        // A heap file is swept only once its owner is gone.
        for (int i = 0; i < MAX_POLLS && orphans.stream().anyMatch(ProcessHandle::isAlive); i++) {
            Thread.sleep(POLL);
        }
        Path heaps = folder.resolve(HEAP_FOLDER);
        sweepHeaps(Files.exists(heaps) ? Files.readString(heaps) : "");
        delete(folder);
    }

    /** A process's id and, since ids are reused, its start. */
    static String identify(ProcessHandle process) {
        return process.pid() + " "
                + ProcessStatus.of(process)
                        .map(status -> Long.toString(status.startTicks()))
                        .orElseGet(() -> process.info().startInstant().toString());
    }

    static void killTree(ProcessHandle process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    /** Removes the heap files of PEs that died before they could. */
    static void sweepHeaps(String folder) {
        HeapFiles.sweep(Settings.of(Map.of(HEAP_FOLDER, folder)));
    }

    static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }
}
