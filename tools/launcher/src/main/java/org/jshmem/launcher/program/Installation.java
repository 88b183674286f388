package org.jshmem.launcher.program;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The JDK and the JSHMEM files that this process runs on. */
public final class Installation {
    /** On the launcher's class path, but not on a user's: a user's own copy of a sample or of picocli must win. */
    private static final List<String> TOOLS =
            List.of("launcher", "placement", "report", "picocli", "samples", "benchmarks");

    private Installation() {}

    public static Path java() {
        return Path.of(System.getProperty("java.home"), "bin", "java");
    }

    /** The script that started this process. */
    public static String command() {
        return System.getProperty("jshmem.command", "jshmem");
    }

    public static String version() {
        return Objects.requireNonNullElse(Installation.class.getPackage().getImplementationVersion(), "unpackaged");
    }

    private static List<Path> classPath() {
        return UserProgram.parseClassPath(System.getProperty("java.class.path"));
    }

    /** What a user's program compiles and runs with. */
    public static List<Path> library() {
        return classPath().stream().filter(entry -> !isTool(entry)).toList();
    }

    /** The rest: the launcher, the samples and the benchmarks. */
    public static List<Path> tools() {
        return classPath().stream().filter(Installation::isTool).toList();
    }

    /** The jar or folder of this class. */
    public static Path launcher() {
        return classPath().stream()
                .filter(entry -> is(entry, "launcher"))
                .findFirst()
                .orElseThrow();
    }

    /** The class path that the start-up caches are made with: JSHMEM, Agrona, and the training run's jar. */
    public static List<Path> cachedClassPath() {
        return Stream.concat(library().stream().filter(Installation::isCore), Stream.of(launcher()))
                .toList();
    }

    /** A program's class path. It starts as {@link #cachedClassPath}, and the program may override the libraries after that. */
    public static List<Path> classPathWith(List<Path> entries) {
        return Stream.of(cachedClassPath(), entries, library())
                .flatMap(List::stream)
                .distinct()
                .toList();
    }

    private static boolean isCore(Path entry) {
        String name = String.valueOf(entry.getFileName());
        return !name.endsWith(".jar") || name.endsWith("-" + version() + ".jar") || name.startsWith("agrona-");
    }

    private static boolean isTool(Path entry) {
        return TOOLS.stream().anyMatch(tool -> is(entry, tool));
    }

    private static boolean is(Path entry, String artifact) {
        return String.valueOf(entry.getFileName()).startsWith(artifact + "-")
                || entry.endsWith(Path.of(artifact, "target", "classes"));
    }
}
