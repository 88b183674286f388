package org.jshmem.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads packages, cores and caches from the kernel's folder of each CPU. */
final class SysfsCpus {
    static final String FOLDER = "/sys/devices/system/cpu";

    /** Names of sibling sets: the present one first, then that of older kernels. */
    private static final String[] PACKAGE_FILES = {"package_cpus", "core_siblings"};

    private static final String[] CORE_FILES = {"core_cpus", "thread_siblings"};
    private static final String[] GROUP_FILES = {"cluster_cpus", "die_cpus", "book_siblings", "drawer_siblings"};
    private static final TopologyLevel[] CACHES = {TopologyLevel.L1CACHE, TopologyLevel.L2CACHE, TopologyLevel.L3CACHE};

    private final SystemFiles files;
    private final CpuSet online;
    private final List<TopologyPart> parts = new ArrayList<>();
    /** By level, the CPUs that already have a part. */
    private final CpuSet[] covered = new CpuSet[TopologyLevel.values().length];

    private SysfsCpus(SystemFiles files, CpuSet online) {
        this.files = files;
        this.online = online;
        Arrays.fill(covered, CpuSet.EMPTY);
    }

    /** The kernel's list of running CPUs or, failing that, those whose folders do not say otherwise. */
    static CpuSet online(SystemFiles files) {
        CpuSet online = files.list(FOLDER + "/online");
        if (online.isEmpty()) {
            online = files.numbered(FOLDER, "cpu");
            for (int cpu : online.toArray()) {
                if (files.number(folder(cpu) + "online") == 0) {
                    online = online.minus(CpuSet.of(cpu));
                }
            }
        }
        return online;
    }

    /** Those of the CPUs that the kernel describes. */
    static CpuSet described(SystemFiles files, CpuSet cpus) {
        return CpuSet.of(cpus.stream()
                .filter(cpu -> files.exists(folder(cpu) + "topology"))
                .toArray());
    }

    /** Every package, core, hardware thread and data cache that holds one of {@code cpus}. */
    static List<TopologyPart> around(SystemFiles files, CpuSet cpus, CpuSet online) {
        SysfsCpus reader = new SysfsCpus(files, online);
        for (int cpu : cpus.toArray()) {
            reader.read(cpu);
        }
        return reader.parts;
    }

    /** Clusters, dies, books and drawers. They are no level of ours, but they bear on the logical order. */
    static List<CpuSet> groups(SystemFiles files, CpuSet online) {
        List<CpuSet> groups = new ArrayList<>();
        SysfsCpus reader = new SysfsCpus(files, online);
        for (String name : GROUP_FILES) {
            CpuSet seen = CpuSet.EMPTY;
            for (int cpu : online.toArray()) {
                if (!seen.contains(cpu)) {
                    groups.add(reader.siblings(cpu, name));
                    seen = seen.or(groups.getLast());
                }
            }
        }
        return groups;
    }

    static int label(SystemFiles files, int cpu, String name) {
        return (int) files.number(folder(cpu) + "topology/" + name);
    }

    private void read(int cpu) {
        add(TopologyLevel.HWTHREAD, cpu, CpuSet.EMPTY, cpu, 0);
        if (lacks(TopologyLevel.PACKAGE, cpu)) {
            int id = label(files, cpu, "physical_package_id");
            CpuSet siblings = siblings(cpu, PACKAGE_FILES);
            add(TopologyLevel.PACKAGE, cpu, siblings.isEmpty() ? labelled(id) : siblings, id, 0);
        }
        // The threads of a core share all of its caches, except on a few chips where the first level is private.
        if (lacks(TopologyLevel.CORE, cpu)) {
            add(TopologyLevel.CORE, cpu, siblings(cpu, CORE_FILES), label(files, cpu, "core_id"), 0);
            readCaches(cpu);
        } else if (lacks(TopologyLevel.L1CACHE, cpu)) {
            readCaches(cpu);
        }
    }

    private void readCaches(int cpu) {
        for (int index : files.numbered(folder(cpu) + "cache", "index").toArray()) {
            String cache = folder(cpu) + "cache/index" + index + "/";
            int depth = (int) files.number(cache + "level");
            if (depth < 1
                    || depth > CACHES.length
                    || !lacks(CACHES[depth - 1], cpu)
                    || files.text(cache + "type").equals("Instruction")) {
                continue;
            }
            CpuSet sharers = files.maskOrList(cache + "shared_cpu_map", cache + "shared_cpu_list");
            add(CACHES[depth - 1], cpu, sharers.isEmpty() ? siblings(cpu, CORE_FILES) : sharers, -1, size(cache));
        }
    }

    private long size(String cache) {
        String text = files.text(cache + "size");
        return Math.max(0, SystemFiles.leadingNumber(text)) << (text.endsWith("M") ? 20 : 10);
    }

    /** Labels are the last resort: some machines give every package the same one. */
    private CpuSet labelled(int packageId) {
        CpuSet members = CpuSet.EMPTY;
        for (int cpu : online.toArray()) {
            if (label(files, cpu, "physical_package_id") == packageId) {
                members = members.or(CpuSet.of(cpu));
            }
        }
        return members;
    }

    private CpuSet siblings(int cpu, String... names) {
        for (String name : names) {
            String path = folder(cpu) + "topology/" + name;
            CpuSet set = files.set(path + "_list", path);
            if (!set.isEmpty()) {
                return set.and(online);
            }
        }
        return CpuSet.EMPTY;
    }

    private boolean lacks(TopologyLevel level, int cpu) {
        return !covered[level.ordinal()].contains(cpu);
    }

    /** Whatever the firmware claims, a part holds the CPU that named it, and no CPU is in two parts of one level. */
    private void add(TopologyLevel level, int cpu, CpuSet claimed, int id, long bytes) {
        CpuSet cpus = claimed.and(online).minus(covered[level.ordinal()]).or(CpuSet.of(cpu));
        covered[level.ordinal()] = covered[level.ordinal()].or(cpus);
        parts.add(new TopologyPart(level, cpus, id, bytes));
    }

    private static String folder(int cpu) {
        return FOLDER + "/cpu" + cpu + "/";
    }
}
