package org.jshmem.topology;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/** How much memory this process may use, within its cgroup. */
public final class HostMemory {
    private HostMemory() {}

    /** What can be taken now without swapping or being killed; Long.MAX_VALUE when unknown. */
    public static long availableBytes() {
        return availableBytes(SystemFiles.LIVE);
    }

    /** The tightest limit as far as the files tell it; Long.MAX_VALUE when they do not. */
    static long fromFiles(SystemFiles files) {
        long least = meminfo(files, "MemTotal");
        for (Cgroup.Limit limit : Cgroup.find(files, "memory").memoryLimits()) {
            least = Math.min(least, limit.amount());
        }
        return least;
    }

    /** The host's memory, and then each cgroup's limit that is tighter than all those around it. */
    static List<MemoryLimit> limits(SystemFiles files, String bootId) {
        long total = meminfo(files, "MemTotal");
        if (total == Long.MAX_VALUE) {
            total = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
        }
        List<MemoryLimit> limits = new ArrayList<>(List.of(new MemoryLimit(bootId, "", total)));
        for (Cgroup.Limit limit : Cgroup.find(files, "memory").memoryLimits().reversed()) {
            if (limit.amount() < limits.getLast().bytes()) {
                limits.add(new MemoryLimit(bootId, files.identity(limit.folder()), limit.amount()));
            }
        }
        return List.copyOf(limits);
    }

    // Without /proc this stays unknown: the JDK's "free" leaves out the file cache, and would refuse what fits.
    static long availableBytes(SystemFiles files) {
        return Math.min(
                meminfo(files, "MemAvailable"), Cgroup.find(files, "memory").memoryRoom());
    }

    private static long meminfo(SystemFiles files, String key) {
        long kibibytes = SystemFiles.leadingNumber(SystemFiles.field(files.text("/proc/meminfo"), key));
        return kibibytes < 0 ? Long.MAX_VALUE : kibibytes * 1024;
    }
}
