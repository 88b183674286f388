package org.jshmem.topology;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the /sys and /proc of an imaginary machine. Sets are lists such as "0-3", separated by spaces. */
record FakeSysfs(Path root) {
    private static final String CPUS = "sys/devices/system/cpu/";
    private static final String NODES = "sys/devices/system/node/";

    /** Two packages that are also the NUMA nodes, each with two cores of two threads, numbered as Intel does. */
    FakeSysfs twoPackages() {
        return packages("0-1,4-5 2-3,6-7")
                .cores("0,4 1,5 2,6 3,7")
                .caches(0, 1, "Data", "0,4 1,5 2,6 3,7")
                .caches(1, 3, "Unified", "0-1,4-5 2-3,6-7")
                .node(0, "0-1,4-5", "10 21")
                .node(1, "2-3,6-7", "21 10");
    }

    FakeSysfs packages(String sets) {
        return siblings("package_cpus_list", sets);
    }

    FakeSysfs cores(String sets) {
        return siblings("core_cpus_list", sets);
    }

    /** A file whose name does not end in "_list" gets a hexadecimal mask. */
    FakeSysfs siblings(String name, String sets) {
        for (CpuSet set : parse(sets)) {
            set.stream().forEach(cpu -> cpuFile(cpu, "topology/" + name, name.endsWith("_list") ? set : mask(set)));
        }
        return this;
    }

    FakeSysfs caches(int index, int level, String type, String sets) {
        String folder = "cache/index" + index + "/";
        for (CpuSet set : parse(sets)) {
            set.stream()
                    .forEach(cpu -> cpuFile(cpu, folder + "level", level)
                            .cpuFile(cpu, folder + "type", type)
                            .cpuFile(cpu, folder + "size", "48K")
                            .cpuFile(cpu, folder + "shared_cpu_map", mask(set)));
        }
        return this;
    }

    FakeSysfs node(int id, String cpus, String distances) {
        String folder = NODES + "node" + id + "/";
        return file(folder + "cpulist", cpus)
                .file(folder + "distance", distances)
                .file(folder + "meminfo", "\nNode " + id + " MemTotal:       1024 kB");
    }

    FakeSysfs online(String cpus) {
        return file(CPUS + "online", cpus);
    }

    FakeSysfs affinity(String cpus) {
        return file("proc/self/status", "Name:\tjava\nCpus_allowed:\tff\nCpus_allowed_list:\t" + cpus);
    }

    FakeSysfs cpuFile(int cpu, String name, Object content) {
        return file(CPUS + "cpu" + cpu + "/" + name, content);
    }

    FakeSysfs file(String path, Object content) {
        try {
            Files.createDirectories(root.resolve(path).getParent());
            Files.writeString(root.resolve(path), content + "\n");
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    SystemFiles files() {
        return new SystemFiles(root.toFile());
    }

    /** What discovery finds of one level, in logical order. */
    String found(TopologyLevel level) {
        return Topology.read(root).parts(level).stream()
                .map(part -> part.cpus().toString())
                .collect(joining(" "));
    }

    private static List<CpuSet> parse(String sets) {
        return List.of(sets.split(" ")).stream().map(CpuSet::parse).toList();
    }

    private static String mask(CpuSet set) {
        long bits = set.words()[0];
        return "%x,%08x".formatted(bits >>> 32, (int) bits);
    }
}
