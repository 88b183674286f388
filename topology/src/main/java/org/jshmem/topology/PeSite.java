package org.jshmem.topology;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jshmem.mca.Settings;

/**
 * Where one PE runs: what PEs exchange at start-up.
 *
 * @param bootId equal for PEs under one running kernel
 * @param quotaGroup the cgroup whose quota {@code cpuCount} is, or nothing
 * @param memoryLimits the host's memory, and then ever tighter limits of cgroups
 * @param cpuCount how many CPUs this PE can keep busy: those of its affinity, or fewer under a cgroup's quota
 * @param cpus the CPUs that it may run on
 * @param reach for each {@link TopologyLevel}, all CPUs of the parts that it touches; an empty list when it is unbound
 */
public record PeSite(
        String hostName,
        String bootId,
        String quotaGroup,
        List<MemoryLimit> memoryLimits,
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
        String bootId = boot.isEmpty() ? name.replace(' ', '_') : boot;
        int processors = Runtime.getRuntime().availableProcessors();
        AllowedResources allowed = new AllowedResources(files);
        CpuSet online = SysfsCpus.online(files);
        CpuSet affinity = allowed.affinity();
        // The affinity may list CPUs that are offline, or that could be plugged in.
        CpuSet cpus = affinity.intersects(online) ? affinity.and(online) : affinity;
        boolean bound = cpus.intersects(online)
                && (toldToBind || !(cpus.equals(online) || cpus.containsAll(allowed.unboundCpus(online))));
        cpus = cpus.isEmpty() ? CpuSet.first(processors) : cpus;
        Cgroup.Limit quota = Cgroup.find(files, "cpu").cpuQuota();
        return new PeSite(
                name,
                bootId,
                quota.amount() < cpus.size() ? files.identity(quota.folder()) : "",
                HostMemory.limits(files, bootId),
                (int) Math.min(Math.min(processors, cpus.size()), quota.amount()),
                cpus,
                bound ? reach(files, cpus, online) : List.of());
    }

    /** One line of text. */
    public String encode() {
        StringJoiner limits = new StringJoiner(";");
        for (MemoryLimit limit : memoryLimits) {
            limits.add(limit.group()).add(Long.toString(limit.bytes()));
        }
        StringJoiner sets = new StringJoiner(";");
        for (CpuSet set : reach) {
            sets.add(set.toString());
        }
        return String.join(
                " ",
                bootId,
                quotaGroup,
                limits.toString(),
                Integer.toString(cpuCount),
                cpus.toString(),
                sets.toString(),
                hostName);
    }

    public static PeSite decode(String text) {
        String[] fields = text.split(" ", 7);
        List<MemoryLimit> limits = new ArrayList<>();
        String[] words = fields[2].split(";");
        for (int i = 0; i < words.length; i += 2) {
            limits.add(new MemoryLimit(fields[0], words[i], Long.parseLong(words[i + 1])));
        }
        List<CpuSet> reach = new ArrayList<>();
        if (!fields[5].isEmpty()) {
            for (String set : fields[5].split(";", -1)) {
                reach.add(CpuSet.parse(set));
            }
        }
        return new PeSite(
                fields[6],
                fields[0],
                fields[1],
                List.copyOf(limits),
                Integer.parseInt(fields[3]),
                CpuSet.parse(fields[4]),
                List.copyOf(reach));
    }

    public boolean isBound() {
        return !reach.isEmpty();
    }

    /** Whether the two are on one host as users see it. */
    public boolean sameHost(PeSite other) {
        return bootId.equals(other.bootId) && hostName.equals(other.hostName);
    }

    /** Whether the two may run on the same CPU. */
    public boolean sharesCpusWith(PeSite other) {
        return bootId.equals(other.bootId) && cpus.intersects(other.cpus);
    }

    /** Whether each has a CPU quota that the other does not draw on. */
    public boolean hasSeparateQuotaFrom(PeSite other) {
        return !quotaGroup.isEmpty() && !other.quotaGroup.isEmpty() && !quotaGroup.equals(other.quotaGroup);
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
