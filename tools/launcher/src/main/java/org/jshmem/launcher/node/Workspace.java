package org.jshmem.launcher.node;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.mca.errors.Fault;

/**
 * A job's private folder on one host, and the guard that cleans up if this process is killed.
 *
 * <p>The guard is a shell that waits on a pipe from us. Closing the workspace sends it a line, and it leaves. If the
 * pipe just ends, we died, and it becomes the {@link HostCleaner}.
 */
public final class Workspace implements AutoCloseable {
    private static final String GUARD = "trap '' INT TERM HUP QUIT USR1; read -r _ || exec \"$@\"";
    /** The cleaner must start under any limits that the launcher did. */
    private static final List<String> SMALL_JVM = List.of(
            "-XX:-UsePerfData",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xmx32m",
            "-XX:CompressedClassSpaceSize=32m");

    private final Path folder;
    private final DescendantProcesses descendants;
    private final Process guard;

    private Workspace(Path folder, DescendantProcesses descendants, Process guard) {
        this.descendants = descendants;
        this.folder = folder;
        this.guard = guard;
    }

    public static Workspace create() {
        String parent = System.getenv().getOrDefault("TMPDIR", "");
        // The folder goes on class paths, where a colon cannot be escaped, and must be one that classes load from.
        return create(Stream.of(parent, System.getProperty("java.io.tmpdir", ""))
                .filter(name -> !name.isEmpty())
                .map(Path::of)
                .filter(path -> suitsClassPath(path) && UserProgram.loadsClasses(path))
                .findFirst()
                .orElse(Path.of("/tmp")));
    }

    static Workspace create(Path parent) {
        if (!parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Starting PEs as processes needs a POSIX system. On Windows use WSL, or run them as threads:"
                            + " 'jshmem classpath --help' shows how.");
        }
        // Not createTempDirectory, whose SecureRandom is slow to start. Creation fails if the name is taken.
        DescendantProcesses descendants =
                new DescendantProcesses(ThreadLocalRandom.current().nextLong(1L << 62, Long.MAX_VALUE));
        Path folder = parent.resolve("jshmem-job-" + Long.toHexString(descendants.job()))
                .toAbsolutePath();
        try {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            return new Workspace(folder, descendants, startGuard(folder, descendants));
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot set up the job's folder (" + e + "). Point TMPDIR at a folder that you can write to.",
                    e);
        }
    }

    private static Process startGuard(Path folder, DescendantProcesses descendants) throws IOException {
        // In a session of its own, it outlives a kill of our whole process group.
        List<String> words = new ArrayList<>(DescendantProcesses.isOnPath("setsid") ? List.of("setsid") : List.of());
        words.addAll(List.of(
                "/bin/sh", "-c", GUARD, "jshmem-guard", Installation.java().toString()));
        words.addAll(SMALL_JVM);
        words.addAll(List.of("-cp", System.getProperty("java.class.path"), HostCleaner.class.getName()));
        words.addAll(List.of(folder.toString(), Long.toString(descendants.job())));
        return new ProcessBuilder(words)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    private static boolean suitsClassPath(Path path) {
        return !path.toAbsolutePath().toString().contains(File.pathSeparator);
    }

    DescendantProcesses descendants() {
        return descendants;
    }

    /** The entry itself or, if its name has a colon, a link to it. */
    Path nameForClassPath(Path entry) throws IOException {
        return suitsClassPath(entry)
                ? entry
                : Files.createSymbolicLink(
                        Files.createTempDirectory(folder, "link").resolve("entry"), entry);
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    /** Notes a process for the cleaner to kill, and the settings that say where it keeps its heap. */
    void register(ProcessHandle process, Map<String, String> settings) throws IOException {
        Files.writeString(folder.resolve(HostCleaner.PROCESSES), HostCleaner.identify(process) + "\n", CREATE, APPEND);
        if (settings.containsKey(HostCleaner.HEAP_FOLDER)) {
            Files.writeString(folder.resolve(HostCleaner.HEAP_FOLDER), settings.get(HostCleaner.HEAP_FOLDER));
        }
    }

    @Override
    public void close() {
        try (OutputStream pipe = guard.getOutputStream()) {
            HostCleaner.delete(folder);
            pipe.write('\n');
        } catch (IOException e) {
            // Without its line, the guard tries again.
        }
    }
}
