package org.jshmem.launcher;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jshmem.launcher.node.PeJvmFlags;
import org.jshmem.launcher.node.StartupCache;
import org.jshmem.launcher.node.Workspace;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.UserProgram;
import org.jshmem.launcher.program.VectorModule;
import org.jshmem.mca.errors.Fault;
import picocli.CommandLine.Command;

/** Records which classes a {@link CacheTrainingRun} loads, in the launcher and in a PE, and has the JDK cache each set. */
@Command(
        name = "prepare",
        description = "Build the caches that shorten start-up, for this installation and JDK.",
        footer = {"%nExample:", "  jshmem prepare"})
final class PrepareCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException, InterruptedException {
        Path folder = StartupCache.folder()
                .orElseThrow(() -> Fault.badInput(
                        "There are no caches while JSHMEM_CLASSPATH or JSHMEM_CACHE=off is set. Unset the variable."));
        if (!folder.toFile().mkdirs() && !Files.isWritable(folder)) {
            throw Fault.badInput("Cannot write to " + folder + ". Run 'jshmem prepare' as the installation's owner.");
        }
        try (Workspace workspace = Workspace.create()) {
            Path scratch = Files.createDirectory(workspace.resolve("rehearsal"));
            Path log = scratch.resolve("log");
            Path launcherRecord = scratch.resolve("launcher.record");
            List<String> launcher = launcherFlags();
            await(
                    java(
                            log,
                            launcher,
                            StartupCache.recording(launcherRecord),
                            CacheTrainingRun.class.getName(),
                            "" + scratch),
                    log);

            List<String> pe = new ArrayList<>(PeJvmFlags.ACCESS);
            List<String> vectorPe = new ArrayList<>(pe);
            vectorPe.addAll(VectorModule.flags());
            // A dumped cache insists on its whole class path, and a recorded one only on the part that was used.
            vectorPe.addAll(List.of("-cp", UserProgram.join(Installation.cachedClassPath())));
            pe.addAll(List.of("-cp", UserProgram.join(Installation.classPathWith(List.of()))));
            Path record = largest(scratch, CacheTrainingRun.PE_RECORD);
            Path list = largest(scratch, CacheTrainingRun.PE_CLASS_LIST);
            for (Process process : List.of(
                    java(log, launcher, StartupCache.creating(launcherRecord, scratch.resolve(StartupCache.LAUNCHER))),
                    java(log, pe, StartupCache.creating(record, scratch.resolve(StartupCache.PLAIN_PE))),
                    java(log, vectorPe, StartupCache.dumping(list, scratch.resolve(StartupCache.VECTOR_PE))))) {
                await(process, log);
            }
            for (String name : List.of(StartupCache.LAUNCHER, StartupCache.PLAIN_PE, StartupCache.VECTOR_PE)) {
                // In two steps, so that a JVM that starts meanwhile never sees half a file.
                Path part = folder.resolve(name + "." + ProcessHandle.current().pid());
                Files.move(scratch.resolve(name), part, StandardCopyOption.REPLACE_EXISTING);
                Files.move(part, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            }
        }
        return 0;
    }

    /** Those of bin/jshmem that a cache depends on. */
    private static List<String> launcherFlags() {
        return List.of(
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"));
    }

    /** Of the PEs' files, that of the PE which loaded most. */
    private static Path largest(Path scratch, String prefix) throws IOException {
        try (Stream<Path> files = Files.list(scratch)) {
            return files.filter(file -> String.valueOf(file.getFileName()).startsWith(prefix))
                    .max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow(() -> new Fault(Fault.FaultKind.SYSTEM, "This JDK makes no ahead-of-time caches."));
        }
    }

    private static Process java(Path log, List<String> flags, List<String> cacheFlags, String... program)
            throws IOException {
        List<String> words = new ArrayList<>(List.of(Installation.java().toString()));
        Stream.of(cacheFlags, flags, List.of(program)).forEach(words::addAll);
        ProcessBuilder builder = new ProcessBuilder(words);
        // The rehearsal is a small job on this host, whatever the user's settings and allocation say.
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(JSHMEM|SHMEM|SMA|SLURM|PBS)_.*|.*JAVA.*_OPTIONS"));
        builder.environment().put("HOME", log.resolveSibling("").toString());
        return builder.redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(log.toFile()))
                .start();
    }

    private static void await(Process process, Path log) throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot build the caches; JSHMEM works without them.\n" + Files.readString(log));
        }
    }
}
