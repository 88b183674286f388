package org.jshmem.topology;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** How much memory this process may use, within its cgroup. */
public final class HostMemory {
    private HostMemory() {}

    public static long totalBytes() {
        return totalBytes(SystemFiles.LIVE);
    }

    /** What can be taken now without swapping or being killed; Long.MAX_VALUE when unknown. */
    public static long availableBytes() {
        return availableBytes(SystemFiles.LIVE);
    }

    static long totalBytes(SystemFiles files) {
        long total = fromFiles(files);
        return total != Long.MAX_VALUE
                ? total
                : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                        .getTotalMemorySize();
    }

    /** The total as far as the files tell it; Long.MAX_VALUE when they do not. */
    static long fromFiles(SystemFiles files) {
        return Math.min(
                meminfo(files, "MemTotal"),
                Cgroup.find(files, "memory").memoryLimit().amount());
    }

    /** The identity of the cgroup whose limit is the total; nothing when the total is the host's. */
    static String limitingGroup(SystemFiles files) {
        Cgroup.Limit limit = Cgroup.find(files, "memory").memoryLimit();
        return limit.amount() < meminfo(files, "MemTotal") ? files.identity(limit.folder()) : "";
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
