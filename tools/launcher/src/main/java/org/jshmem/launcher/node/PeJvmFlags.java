package org.jshmem.launcher.node;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.bootstrap.job.JvmSettings;
import org.jshmem.launcher.program.VectorModule;
import org.jshmem.mca.Settings;
import org.jshmem.memheap.ProcessLimits;

/** The flags that JSHMEM gives the JVMs of one host, whether the launcher starts them or another starter does. */
public final class PeJvmFlags {
    /** What Agrona's and Chronicle's buffers, sockets, binding and the memory policy need in order to work without warnings. */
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

    /**
     * A JVM with one CPU, or with under 2 GiB, picks the serial collector. Its counted loops have no safepoints, and
     * would stall the TCP agent for seconds. G1 has these values anyway, so every PE gets them.
     */
    private static final List<String> LOOP_SAFEPOINTS =
            List.of("-XX:+UseCountedLoopSafepoints", "-XX:LoopStripMiningIter=1000");

    private final ProcessLimits limits = ProcessLimits.current();
    private final boolean hugePages = JvmTuning.hostHasHugePages();
    private final Settings settings;
    private final int pes;
    private final int cpus;

    /** For a host like this one, on which that many PEs share that many CPUs. */
    public PeJvmFlags(Settings settings, int pes, int cpus) {
        this.settings = settings;
        this.pes = pes;
        this.cpus = cpus;
    }

    /**
     * All but those of the start-up cache.
     *
     * @param inVariables the user's options that a JVM reads before these
     * @param chosen all the user's options
     */
    public List<String> flags(JvmOptions inVariables, JvmOptions chosen) {
        List<String> words = new ArrayList<>();
        for (String flag : ACCESS) {
            // Options that name modules add up.
            words.addAll(flag.endsWith("=ALL-UNNAMED") ? List.of(flag) : inVariables.withoutOverridden(List.of(flag)));
        }
        if (!inVariables.hasAny("-Xlog", "-verbose", "-XX:+PrintGC")) {
            words.addAll(WARNINGS);
        }
        words.addAll(chosen.withoutOverridden(LOOP_SAFEPOINTS));
        words.addAll(JvmSizes.flags(limits, pes, cpus, chosen));
        if (settings.get(JvmSettings.TUNING)) {
            words.addAll(JvmTuning.flags(pes, cpus, hugePages, chosen));
            words.addAll(TcpCompilerFlags.flags(chosen));
        }
        if (VectorModule.isGiven(settings)) {
            words.addAll(VectorModule.flags());
        }
        return words;
    }

    /** The cache serves only a class path that starts with the one that it was made with. */
    public List<String> cacheFlags(JvmOptions chosen) {
        return StartupCache.forPe(VectorModule.isGiven(settings), chosen.words());
    }
}
