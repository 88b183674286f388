package org.jshmem.launcher.node;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What /proc/PID/stat tells of a process.
 *
 * @param foregroundGroup the process group that its terminal serves, or -1 without a terminal
 * @param startTicks since boot: the start time in ProcessHandle.Info moves when the clock is set
 */
record ProcessStatus(boolean zombie, long group, long foregroundGroup, long startTicks) {
    /** Empty if the process has gone, or there is no /proc. */
    static Optional<ProcessStatus> of(ProcessHandle process) {
        String stat = read(process, "stat");
        if (stat.isEmpty()) {
            return Optional.empty();
        }
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return Optional.of(new ProcessStatus(
                fields[0].equals("Z"),
                Long.parseLong(fields[2]),
                Long.parseLong(fields[5]),
                Long.parseLong(fields[19])));
    }

    /** One of a process's files in /proc; empty if it cannot be read. */
    static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid(), file), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }

    boolean hasTerminal() {
        return foregroundGroup >= 0;
    }

    boolean inBackground() {
        return hasTerminal() && foregroundGroup != group;
    }
}
