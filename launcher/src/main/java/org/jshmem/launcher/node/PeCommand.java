package org.jshmem.launcher.node;

import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.launcher.program.Installation;
import org.jshmem.launcher.program.Program;

/** The command line of a PE's JVM. The user's flags come after ours, and so win. */
public final class PeCommand {
    /** What Agrona's and Chronicle's buffers, binding and the memory policy need in order to work without warnings. */
    public static final List<String> ACCESS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--add-opens=java.base/java.lang.reflect=ALL-UNNAMED",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.ref=ALL-UNNAMED",
            "-Dslf4j.internal.verbosity=ERROR");

    /** The JVM's own warnings would go to stdout, among the program's results. */
    private static final List<String> WARNINGS = List.of("-Xlog:disable", "-Xlog:all=warning,aot*=off,cds*=off:stderr");

    /** One JVM takes up to a quarter of the memory. Several share half, which leaves room for the symmetric heap. */
    private static final double JAVA_HEAPS_PERCENT = 50;

    private PeCommand() {}

    static ProcessBuilder of(Launch launch, Launch.Pe pe, Redirect input) {
        Program program = launch.program();
        List<String> words = new ArrayList<>(pe.prefix());
        words.add(Installation.java().toString());
        words.addAll(ACCESS);
        words.addAll(WARNINGS);
        words.add("-XX:MaxRAMPercentage="
                + JAVA_HEAPS_PERCENT / Math.max(2, launch.pes().size()));
        // Above this, a JVM gives up compressed pointers and the start-up cache. Only -Xmx should decide that.
        words.add("-XX:ErgoHeapSizeLimit=30g");
        List<String> given = Stream.concat(program.jvmFlags().stream(), pe.jvmFlags().stream())
                .toList();
        words.addAll(StartupCache.forPe(given));
        words.addAll(given);
        launch.output().ifPresent(folder -> words.addAll(folder.jvmFlags()));
        words.addAll(List.of("-cp", Program.join(Installation.around(program.classPath())), program.mainClass()));
        words.addAll(program.arguments());

        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().putAll(pe.environment());
        if (Files.isDirectory(launch.directory())) {
            builder.directory(launch.directory().toFile());
        }
        return builder.redirectInput(pe.rank() == 0 ? input : Redirect.from(new File("/dev/null")));
    }
}
