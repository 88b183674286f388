package org.jshmem.launcher.node;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jshmem.launcher.program.Installation;
import org.jshmem.mca.Fault;

/**
 * A job's private folder on one host, and the guard that cleans up if this process is killed.
 *
 * <p>The guard is a shell that waits on a pipe from us. Closing the workspace sends it a line, and it leaves. If the
 * pipe just ends, we died, and it becomes the {@link Janitor}.
 */
public final class Workspace implements AutoCloseable {
    private static final String GUARD = "trap '' INT TERM HUP QUIT; read -r _ || exec \"$@\"";

    private final Path folder;
    private final Process guard;

    private Workspace(Path folder, Process guard) {
        this.folder = folder;
        this.guard = guard;
    }

    public static Workspace create() {
        String parent = System.getenv().getOrDefault("TMPDIR", "");
        return create(Path.of(parent.isEmpty() ? System.getProperty("java.io.tmpdir") : parent));
    }

    static Workspace create(Path parent) {
        if (!parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            throw new Fault(
                    Fault.Kind.SYSTEM,
                    "Starting PEs as processes needs a POSIX system. On Windows use WSL, or run them as threads:"
                            + " 'jshmem classpath --help' shows how.");
        }
        // Not createTempDirectory, whose SecureRandom is slow to start. Creation fails if the name is taken.
        Path folder = parent.resolve("jshmem-job-"
                        + Long.toHexString(ThreadLocalRandom.current().nextLong()))
                .toAbsolutePath();
        try {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            ProcessBuilder guard = new ProcessBuilder(
                    "/bin/sh",
                    "-c",
                    GUARD,
                    "jshmem-guard",
                    Installation.java().toString(),
                    "-XX:-UsePerfData",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Janitor.class.getName(),
                    folder.toString());
            return new Workspace(
                    folder,
                    guard.redirectOutput(Redirect.DISCARD)
                            .redirectError(Redirect.DISCARD)
                            .start());
        } catch (IOException e) {
            throw new Fault(
                    Fault.Kind.SYSTEM,
                    "Cannot set up the job's folder (" + e + "). Point TMPDIR at a folder that you can write to.",
                    e);
        }
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    /** Notes a process for the janitor to kill, and the settings that say where it keeps its heap. */
    void entrust(ProcessHandle process, Map<String, String> settings) throws IOException {
        Files.writeString(folder.resolve(Janitor.PROCESSES), Janitor.identify(process) + "\n", CREATE, APPEND);
        if (settings.containsKey(Janitor.HEAP_FOLDER)) {
            Files.writeString(folder.resolve(Janitor.HEAP_FOLDER), settings.get(Janitor.HEAP_FOLDER));
        }
    }

    @Override
    public void close() {
        try (OutputStream pipe = guard.getOutputStream()) {
            Janitor.delete(folder);
            pipe.write('\n');
        } catch (IOException e) {
            // Without its line, the guard tries again.
        }
    }
}
