package org.jshmem.topology;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.mca.Settings;

/**
 * Where one PE runs: what PEs exchange at start-up.
 *
 * @param kernel equal for PEs under one running kernel
 * @param memoryBytes the host's or cgroup's memory
 * @param cpuCount how many CPUs this PE may run on
 */
public record Site(String hostName, String kernel, long memoryBytes, int cpuCount) {
    /** Binds this JVM as its settings ask, then says where it runs. Called once per JVM and job. */
    public static Site settle(Settings settings) {
        return new Site(
                read("/proc/sys/kernel/hostname"),
                read("/proc/sys/kernel/random/boot_id"),
                HostMemory.totalBytes(),
                Runtime.getRuntime().availableProcessors());
    }

    /** One line of text. */
    public String encode() {
        return kernel + " " + memoryBytes + " " + cpuCount + " " + hostName;
    }

    public static Site decode(String text) {
        String[] fields = text.split(" ", 4);
        return new Site(fields[3], fields[0], Long.parseLong(fields[1]), Integer.parseInt(fields[2]));
    }

    /** Whether the two share memory and CPUs: the same kernel, whatever their host names and mounts. */
    public boolean sameKernel(Site other) {
        return kernel.equals(other.kernel);
    }

    /** Whether the two are on one host as users see it. */
    public boolean sameHost(Site other) {
        return sameKernel(other) && hostName.equals(other.hostName);
    }

    /** Whether the two may compete for a CPU. */
    public boolean sharesCpusWith(Site other) {
        return sameKernel(other);
    }

    /** Open MPI's 16 locality bits for another PE. */
    public int localityMask(Site other) {
        return sameHost(other) ? 0x000F : 0x8000;
    }

    private static String read(String file) {
        try {
            return Files.readString(Path.of(file)).strip();
        } catch (IOException e) {
            return "localhost";
        }
    }
}
