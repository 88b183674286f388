package org.jshmem.tests.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Signals to, and facts about, processes that a test started. */
public final class Processes {
    private Processes() {}

    /** Sends a signal such as "STOP". A negative number names a process group. */
    public static void signal(String name, long pid) {
        Command.of("sh", "-c", "kill -s " + name + " -- " + pid).run().expectSuccess();
    }

    /** False for a zombie too: in a container, nobody may be there to reap an orphan. */
    public static boolean isRunning(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
            return process.isAlive() && stat.charAt(stat.lastIndexOf(')') + 2) != 'Z';
        } catch (IOException e) {
            return process.isAlive();
        }
    }

    /** A process's variables as NAME=value; none once it has ended. */
    public static List<String> environment(ProcessHandle process) {
        try {
            return List.of(Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
                    .split("\0"));
        } catch (IOException e) {
            return List.of();
        }
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("the test was interrupted", e);
        }
    }
}
