package org.jshmem.topology;

import java.util.ArrayList;
import java.util.List;

/**
 * This process's control group for one controller, under cgroup v1 or v2.
 *
 * @param folders its own folder, then each parent up to the mount point. In a container the first few may not exist,
 *     because only the container's own group is mounted.
 */
record Cgroup(SystemFiles files, List<String> folders) {
    private static final String USUAL_MOUNT = "/sys/fs/cgroup";

    /** A limit, and the folder of the group that sets it. */
    record Limit(long amount, String folder) {}

    static Cgroup find(SystemFiles files, String controller) {
        String v1Path = null;
        String v2Path = "/";
        for (String line : files.text("/proc/self/cgroup").split("\n")) {
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && hasWord(fields[1], controller)) {
                v1Path = fields[2];
            } else if (fields.length == 3 && fields[1].isEmpty()) {
                v2Path = fields[2];
            }
        }
        // Older kernels name the cpuset only here.
        String own = controller.equals("cpuset") ? files.text("/proc/self/cpuset") : "";
        String path = !own.isEmpty() ? own : v1Path != null ? v1Path : v2Path;

        String mount = mountPoint(files, controller);
        path = belowMount(files, mount, path);
        List<String> folders = new ArrayList<>();
        // A path with ".." lies outside this cgroup namespace, where it cannot be read.
        for (int end = path.contains("/..") ? 0 : path.length(); end > 1; end = path.lastIndexOf('/', end - 1)) {
            folders.add(mount + path.substring(0, end) + "/");
        }
        folders.add(mount + "/");
        return new Cgroup(files, folders);
    }

    /** A container without a cgroup namespace has its own group mounted, yet sees paths from the host's root. */
    private static String belowMount(SystemFiles files, String mount, String path) {
        for (String line : files.text("/proc/self/mountinfo").split("\n")) {
            String[] fields = line.split(" ", 6);
            if (fields.length == 6 && fields[4].equals(mount) && path.startsWith(fields[3] + "/")) {
                return path.substring(fields[3].length());
            }
        }
        return path;
    }

    /** The cpuset controller's {@code cpus} or {@code mems}; empty when there is no restriction. */
    CpuSet allowed(String kind) {
        for (String folder : folders) {
            for (String name : List.of("cpuset." + kind + ".effective", "cpuset." + kind, kind)) {
                CpuSet set = files.list(folder + name);
                if (!set.isEmpty()) {
                    return set;
                }
            }
        }
        return CpuSet.EMPTY;
    }

    /** The memory controller's limits in bytes, from the innermost group to the outermost. */
    List<Limit> memoryLimits() {
        List<Limit> limits = new ArrayList<>();
        for (String folder : folders) {
            long bytes = Math.max(files.number(folder + "memory.max"), files.number(folder + "memory.limit_in_bytes"));
            if (bytes >= 0) {
                limits.add(new Limit(bytes, folder));
            }
        }
        return limits;
    }

    /**
     * The cpu controller's tightest quota in whole CPUs, rounded up as the JVM does; the largest long if there is none.
     * Of equal quotas this is the outermost, which the most processes share.
     */
    Limit cpuQuota() {
        Limit least = new Limit(Long.MAX_VALUE, "");
        for (String folder : folders) {
            String[] max = files.text(folder + "cpu.max").split(" ");
            boolean v2 = max.length == 2;
            long quota = v2 ? SystemFiles.leadingNumber(max[0]) : files.number(folder + "cpu.cfs_quota_us");
            long period = v2 ? SystemFiles.leadingNumber(max[1]) : files.number(folder + "cpu.cfs_period_us");
            if (quota > 0 && period > 0 && Math.ceilDiv(quota, period) <= least.amount()) {
                least = new Limit(Math.ceilDiv(quota, period), folder);
            }
        }
        return least;
    }

    /** How much more memory fits under every limit, once cached files have been dropped. */
    long memoryRoom() {
        long least = Long.MAX_VALUE;
        for (Limit limit : memoryLimits()) {
            String folder = limit.folder();
            long used =
                    Math.max(files.number(folder + "memory.current"), files.number(folder + "memory.usage_in_bytes"));
            String stat = files.text(folder + "memory.stat");
            long droppable = statistic(stat, "inactive_file") + statistic(stat, "active_file");
            least = Math.min(least, Math.max(0, limit.amount() - Math.max(0, used - droppable)));
        }
        return least;
    }

    /** Version 1 counts child groups only under "total_". */
    private static long statistic(String stat, String name) {
        long own = SystemFiles.leadingNumber(SystemFiles.field(stat, name));
        return Math.max(0, Math.max(own, SystemFiles.leadingNumber(SystemFiles.field(stat, "total_" + name))));
    }

    private static String mountPoint(SystemFiles files, String controller) {
        String unified = null;
        for (String line : files.text("/proc/mounts").split("\n")) {
            String[] fields = line.split(" ");
            if (fields.length < 4) {
                continue;
            }
            String folder = fields[1].replace("\\040", " ");
            if (fields[2].equals(controller) || (fields[2].equals("cgroup") && hasWord(fields[3], controller))) {
                return folder;
            }
            if (fields[2].equals("cgroup2") && unified == null) {
                unified = folder;
            }
        }
        if (unified != null) {
            return unified;
        }
        return files.exists(USUAL_MOUNT + "/" + controller) ? USUAL_MOUNT + "/" + controller : USUAL_MOUNT;
    }

    private static boolean hasWord(String commaList, String word) {
        return List.of(commaList.split(",")).contains(word);
    }
}
