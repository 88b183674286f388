package org.jshmem.launcher.node;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The flags that make a PE's JVM faster: its collector, its pages and its JIT. The user's options win. */
final class JvmTuning {
    private static final Path HUGE_PAGE_FOLDER = Path.of("/sys/kernel/mm/transparent_hugepage");

    /** A JVM rounds each of its areas up to whole huge pages, and Arm kernels may have them of 32 or 512 MiB. */
    private static final long MAX_HUGE_PAGE = 2 << 20;

    /** The JIT vectorises only a loop that it may unroll, and its usual limit of 60 rules out a nine-point stencil. */
    private static final String UNROLL_LIMIT = "-XX:LoopUnrollLimit=120";

    /** Until the optimising compiler has them, these run a hundred times slower, so their callers wait for it. */
    private static final List<String> VECTOR_KERNELS = List.of("org.jshmem.sum.VectorSumKernel::*");

    /** Each call of these does much work, so inlining gains nothing, and makes each caller slow to compile. */
    private static final List<String> KERNEL_CALLERS = List.of(
            "org.jshmem.ExactSum::addProducts",
            "org.jshmem.sum.VectorSumKernel::*",
            "org.jshmem.data.HaloExchange::start",
            "org.jshmem.data.HaloExchange::finish",
            "org.jshmem.data.StencilOperations::*");

    /** These run a few times in a step, and optimising them would take longer than it could ever save. */
    private static final List<String> STEP_METHODS = List.of(
            "org.jshmem.data.HaloExchange::start",
            "org.jshmem.data.HaloExchange::finish",
            "org.jshmem.data.StencilOperations::*");

    /**
     * These run while a PE waits. Inlined, they made each wait loop take 150 ms to compile, and again
     * whenever one of their rare branches was first taken.
     */
    private static final List<String> SLOW_PATHS =
            List.of("org.jshmem.spml.Waiter::idleSlowPath", "org.jshmem.spml.Waiter::check");

    private JvmTuning() {}

    /** The JIT's flags for the library's kernels on the Vector API. None, if the user steers the JIT. */
    static List<String> vectorFlags(JvmOptions chosen) {
        List<String> flags = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
        for (String kernel : VECTOR_KERNELS) {
            flags.add("-XX:CompileCommand=CompileThresholdScaling," + kernel + ",0.01");
            flags.add("-XX:CompileCommand=BackgroundCompilation," + kernel + ",false");
        }
        KERNEL_CALLERS.forEach(methods -> flags.add("-XX:CompileCommand=dontinline," + methods));
        STEP_METHODS.forEach(methods -> flags.add("-XX:CompileCommand=MaxNodeLimit," + methods + ",1"));
        // The Vector API's own slow forms are of no use once the kernels are compiled.
        flags.add("-XX:CompileCommand=MaxNodeLimit,jdk.incubator.vector.*::*,1");
        flags.add("-XX:CompileCommand=MaxNodeLimit,jdk.internal.vm.vector.*::*,1");
        return chosen.steersTheJit() ? List.of() : flags;
    }

    /** The JIT's flags for waits. None, if the user steers the JIT. */
    static List<String> waitFlags(JvmOptions chosen) {
        List<String> flags = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
        SLOW_PATHS.forEach(methods -> flags.add("-XX:CompileCommand=dontinline," + methods));
        return chosen.steersTheJit() ? List.of() : flags;
    }

    /** Whether this host gives small enough huge pages to a process that asks. A JVM that asks in vain warns. */
    static boolean hostHasHugePages() {
        return hasHugePages(HUGE_PAGE_FOLDER);
    }

    static boolean hasHugePages(Path folder) {
        try {
            return !Files.readString(folder.resolve("enabled")).contains("[never]")
                    && Long.parseLong(Files.readString(folder.resolve("hpage_pmd_size"))
                                    .strip())
                            <= MAX_HUGE_PAGE;
        } catch (IOException e) {
            return false;
        }
    }

    static List<String> flags(int pes, int cpus, boolean hugePages, JvmOptions chosen) {
        List<String> flags = new ArrayList<>(List.of(UNROLL_LIMIT));
        // As a JVM would choose if it knew its share of the CPUs: G1's threads would take them from spinning PEs.
        if (cpus < 2 * pes && !chosen.anyMatches("-XX:.*(GC|G1|ServerClass|AggressiveHeap).*")) {
            flags.add("-XX:+UseSerialGC");
        }
        // With no spare CPU the JIT takes its time from a PE in any case, and the PE would spend its own on slow code.
        if (cpus <= pes && !chosen.steersTheJit()) {
            flags.add("-XX:-BackgroundCompilation");
        }
        if (hugePages && !chosen.anyMatches("-XX:.*(LargePage|HugePage|CodeHeap|UseZGC).*")) {
            // In one piece, the code cache touches one huge page and not three.
            flags.addAll(List.of("-XX:+UseTransparentHugePages", "-XX:-SegmentedCodeCache"));
        }
        return chosen.withoutOverridden(flags);
    }
}
