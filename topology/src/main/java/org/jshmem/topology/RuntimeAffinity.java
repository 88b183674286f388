package org.jshmem.topology;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jshmem.mca.errors.Fault;

/** Binds a JVM that is already running. */
final class RuntimeAffinity {
    private static final String THREADS = "/proc/self/task";

    private RuntimeAffinity() {}

    /**
     * The kernel binds one thread at a time, so this visits them all: the compilers and the collector too.
     *
     * @throws Fault unless the kernel then reports exactly these CPUs
     */
    static void bindAllThreads(CpuSet cpus) {
        try {
            Libc.setAffinity(0, cpus);
            // A thread that is still unbound can start another at any moment.
            Set<String> visited = new HashSet<>();
            for (int before = -1; visited.size() > before; ) {
                before = visited.size();
                for (String thread : SystemFiles.LIVE.names(THREADS)) {
                    if (visited.add(thread)) {
                        bind(thread, cpus);
                    }
                }
            }
        } catch (IOException e) {
            throw refusal(cpus, String.valueOf(e.getMessage()));
        }
        CpuSet granted = new AllowedResources(SystemFiles.LIVE).affinity();
        if (!granted.equals(cpus)) {
            throw refusal(cpus, granted.isEmpty() ? "/proc is absent" : "the kernel grants only " + granted);
        }
    }

    private static void bind(String thread, CpuSet cpus) throws IOException {
        try {
            Libc.setAffinity(Integer.parseInt(thread), cpus);
        } catch (Libc.NoSuchThread e) {
            // It has ended since it was listed.
        }
    }

    private static Fault refusal(CpuSet cpus, String reason) {
        return new Fault(
                Fault.FaultKind.SYSTEM,
                "Cannot bind to CPUs " + cpus + " on " + PeSite.localHostName() + ": " + reason
                        + ". Give hwloc_base_bind_cpus only CPUs that 'jshmem topo' shows, or use --bind-to none.");
    }
}
