package org.jshmem.topology;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** How much memory this process may use, within its cgroup. */
public final class HostMemory {
    private HostMemory() {}

    public static long totalBytes() {
        return meminfo("MemTotal:");
    }

    /** What can be taken now without swapping or being killed; Long.MAX_VALUE when unknown. */
    public static long availableBytes() {
        return meminfo("MemAvailable:");
    }

    private static long meminfo(String key) {
        try {
            for (String line : Files.readAllLines(Path.of("/proc/meminfo"))) {
                if (line.startsWith(key)) {
                    return Long.parseLong(line.replaceAll("\\D", "")) * 1024;
                }
            }
            return Long.MAX_VALUE;
        } catch (IOException e) {
            return Long.MAX_VALUE;
        }
    }
}
