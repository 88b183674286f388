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

    private JvmTuning() {}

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
