package org.jshmem.topology;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jshmem.mca.Settings;

/**
 * Where one PE runs: what PEs exchange at start-up.
 *
 * @param bootId equal for PEs under one running kernel
 * @param memoryGroup the cgroup whose limit {@code memoryBytes} is, or nothing
 * @param quotaGroup the cgroup whose quota {@code cpuCount} is, or nothing
 * @param memoryBytes the host's or cgroup's memory
 * @param cpuCount how many CPUs this PE can keep busy: those of its affinity, or fewer under a cgroup's quota
 * @param cpus the CPUs that it may run on
 * @param reach for each {@link TopologyLevel}, all CPUs of the parts that it touches; an empty list when it is unbound
 */
public record PeSite(
        String hostName,
        String bootId,
        String memoryGroup,
        String quotaGroup,
        long memoryBytes,
        int cpuCount,
        CpuSet cpus,
        List<CpuSet> reach) {
    /**
     * Binds this JVM as its settings ask, then says where it runs. Called once per JVM and job, on the thread that
     * goes on to run the PE or to start the threads that do: the memory policy passes only to those.
     */
    public static PeSite settle(Settings settings) {
        CpuSet wanted = settings.get(TopologySettings.BIND_CPUS);
        if (!wanted.isEmpty() && !wanted.equals(new AllowedResources(SystemFiles.LIVE).affinity())) {
            RuntimeAffinity.bindAllThreads(wanted);
        }
        PeSite site = observe(SystemFiles.LIVE, !wanted.isEmpty());
        if (settings.get(TopologySettings.MEMORY_POLICY) == TopologySettings.Allocation.LOCAL_ONLY) {
            MemoryPolicy.keepLocal(SystemFiles.LIVE, site, settings.get(TopologySettings.MEMORY_FAILURE));
        }
        return site;
    }

    /** A PE counts as bound when it was told to be, or when anything else narrowed its affinity. */
    static PeSite observe(SystemFiles files, boolean toldToBind) {
        String name = hostName(files);
        String boot = files.text("/proc/sys/kernel/random/boot_id");
        int processors = Runtime.getRuntime().availableProcessors();
        AllowedResources allowance = new AllowedResources(files);
        CpuSet online = SysfsCpus.online(files);
        CpuSet affinity = allowance.affinity();
        // The affinity may list CPUs that are offline, or that could be plugged in.
        CpuSet cpus = affinity.intersects(online) ? affinity.and(online) : affinity;
        boolean bound = cpus.intersects(online)
                && (toldToBind || !(cpus.equals(online) || cpus.containsAll(allowance.unboundCpus(online))));
        cpus = cpus.isEmpty() ? CpuSet.first(processors) : cpus;
        Cgroup.Limit quota = Cgroup.find(files, "cpu").cpuQuota();
        return new PeSite(
                name,
                boot.isEmpty() ? name.replace(' ', '_') : boot,
                HostMemory.limitingGroup(files),
                quota.amount() < cpus.size() ? files.identity(quota.folder()) : "",
                HostMemory.totalBytes(files),
                (int) Math.min(Math.min(processors, cpus.size()), quota.amount()),
                cpus,
                bound ? reach(files, cpus, online) : List.of());
    }

    /** One line of text. */
    public String encode() {
        List<String> sets = new ArrayList<>();
        for (CpuSet set : reach) {
            sets.add(set.toString());
        }
        return String.join(
                " ",
                bootId,
                memoryGroup,
                quotaGroup,
                Long.toString(memoryBytes),
                Integer.toString(cpuCount),
                cpus.toString(),
                String.join(";", sets),
                hostName);
    }

    public static PeSite decode(String text) {
        String[] fields = text.split(" ", 8);
        List<CpuSet> reach = new ArrayList<>();
        if (!fields[6].isEmpty()) {
            for (String set : fields[6].split(";", -1)) {
                reach.add(CpuSet.parse(set));
            }
        }
        return new PeSite(
                fields[7],
                fields[0],
                fields[1],
                fields[2],
                Long.parseLong(fields[3]),
                Integer.parseInt(fields[4]),
                CpuSet.parse(fields[5]),
                List.copyOf(reach));
    }

    public boolean isBound() {
        return !reach.isEmpty();
    }

    /** Equal for the PEs that divide {@link #memoryBytes}: those under one kernel and inside one memory limit. */
    public String kernel() {
        return bootId.concat(memoryGroup);
    }

    /** Whether the two divide the same memory, whatever their host names and mounts. */
    public boolean sameKernel(PeSite other) {
        return kernel().equals(other.kernel());
    }

    /** Whether the two are on one host as users see it. */
    public boolean sameHost(PeSite other) {
        return bootId.equals(other.bootId) && hostName.equals(other.hostName);
    }

    /** Whether the two may compete for the CPUs of {@link #cpuCount}. Under separate quotas each has its own. */
    public boolean sharesCpusWith(PeSite other) {
        boolean separateQuotas =
                !quotaGroup.isEmpty() && !other.quotaGroup.isEmpty() && !quotaGroup.equals(other.quotaGroup);
        return bootId.equals(other.bootId) && cpus.intersects(other.cpus) && !separateQuotas;
    }

    /** Open MPI's 16 locality bits for another PE. Below the host, only bound PEs share anything. */
    public int localityMask(PeSite other) {
        if (!sameHost(other)) {
            return LocalityBit.OTHER_HOST;
        }
        int mask = LocalityBit.SAME_HOST;
        if (isBound() && other.isBound()) {
            for (TopologyLevel level : TopologyLevel.values()) {
                if (reach.get(level.ordinal()).intersects(other.cpus)) {
                    mask |= level.locality().bit();
                }
            }
        }
        return mask;
    }

    /** Reads only the folders of this PE's own CPUs, so that a large machine costs no more than a small one. */
    private static List<CpuSet> reach(SystemFiles files, CpuSet cpus, CpuSet online) {
        List<TopologyPart> parts = new ArrayList<>(SysfsCpus.around(files, cpus, online));
        parts.addAll(new SysfsNodes(files).parts(online));
        CpuSet[] reach = new CpuSet[TopologyLevel.values().length];
        Arrays.fill(reach, CpuSet.EMPTY);
        for (TopologyPart part : parts) {
            if (part.cpus().intersects(cpus)) {
                reach[part.level().ordinal()] = reach[part.level().ordinal()].or(part.cpus());
            }
        }
        return List.of(reach);
    }

    /** This host's own name. On Linux no name server is asked. */
    public static String localHostName() {
        return hostName(SystemFiles.LIVE);
    }

    private static String hostName(SystemFiles files) {
        String name = files.text("/proc/sys/kernel/hostname");
        try {
            return !name.isEmpty() ? name : InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            // The JDK found the name but not its address, and gives the name only here: "name: reason".
            return String.valueOf(e.getMessage()).split(":")[0];
        }
    }
}
