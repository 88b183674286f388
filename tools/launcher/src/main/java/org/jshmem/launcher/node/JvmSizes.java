package org.jshmem.launcher.node;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.memheap.ProcessLimits;

/** The flags that fit the JVMs of a host's PEs into its memory and its {@code ulimit}s. */
final class JvmSizes {
    /** One JVM takes up to a quarter of the memory. Several share half, which leaves room for the symmetric heap. */
    private static final double JAVA_HEAPS_PERCENT = 50;
    /** Above this, a JVM gives up compressed pointers and the start-up cache. Only the user should decide that. */
    private static final long MAX_JAVA_HEAP = 30L << 30;

    private static final long USUAL_CLASS_SPACE = 1L << 30;
    private static final long USUAL_CODE_CACHE = 240L << 20;
    /** What a PE runs besides its collector's and compilers' workers, and the launcher for it. */
    private static final int FIXED_THREADS = 25;
    /** A JVM may start up to about this many workers for each CPU. */
    private static final int WORKERS_PER_CPU = 3;

    private JvmSizes() {}

    static List<String> flags(ProcessLimits limits, int pes, int cpus, JvmOptions chosen) {
        List<String> flags = new ArrayList<>();
        if (!chosen.hasAny("-XX:MaxRAM")) {
            flags.add("-XX:MaxRAMPercentage=" + JAVA_HEAPS_PERCENT / Math.max(2, pes));
            long heap = Math.min(MAX_JAVA_HEAP, Math.min(limits.addressSpace() / 4, limits.data() / 3));
            flags.add("-XX:ErgoHeapSizeLimit=" + heap);
        }
        if (limits.addressSpace() != ProcessLimits.NONE) {
            // A power of two, since the JVM warns of a class space that it has to round.
            long mebibytes = Long.highestOneBit((limits.addressSpace() >> 20) / 12);
            flags.add("-XX:CompressedClassSpaceSize=" + Math.min(USUAL_CLASS_SPACE >> 20, mebibytes) + "m");
            flags.add("-XX:ReservedCodeCacheSize=" + Math.min(USUAL_CODE_CACHE >> 20, mebibytes) + "m");
        }
        // Half of the threads are left to the program and to the user's other processes.
        long workers = Math.max(1, (limits.threads() / 2 / pes - FIXED_THREADS) / WORKERS_PER_CPU);
        if (workers < cpus) {
            flags.addAll(List.of("-XX:ParallelGCThreads=" + workers, "-XX:CICompilerCount=2"));
        }
        return chosen.withoutOverridden(flags);
    }
}
