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
        List<String> folders = new ArrayList<>();
        // A path with ".." lies outside this cgroup namespace, where it cannot be read.
        for (int end = path.contains("/..") ? 0 : path.length(); end > 1; end = path.lastIndexOf('/', end - 1)) {
            folders.add(mount + path.substring(0, end) + "/");
        }
        folders.add(mount + "/");
        return new Cgroup(files, folders);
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

    /** The memory controller's tightest limit; the largest long when there is none. */
    long memoryLimit() {
        long least = Long.MAX_VALUE;
        for (String folder : folders) {
            least = Math.min(least, limit(folder));
        }
        return least;
    }

    /** How much more memory fits under every limit, once cached files have been dropped. */
    long memoryRoom() {
        long least = Long.MAX_VALUE;
        for (String folder : folders) {
            long limit = limit(folder);
            if (limit != Long.MAX_VALUE) {
                long used = Math.max(
                        files.number(folder + "memory.current"), files.number(folder + "memory.usage_in_bytes"));
                String stat = files.text(folder + "memory.stat");
                long droppable = statistic(stat, "inactive_file") + statistic(stat, "active_file");
                least = Math.min(least, Math.max(0, limit - Math.max(0, used - droppable)));
            }
        }
        return least;
    }

    private long limit(String folder) {
        long limit = Math.max(files.number(folder + "memory.max"), files.number(folder + "memory.limit_in_bytes"));
        return limit < 0 ? Long.MAX_VALUE : limit;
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
