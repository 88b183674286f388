package org.jshmem.topology;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Builds a topology from Linux's /sys and /proc. */
final class LinuxDiscovery {
    private static final List<String> DEVICE_FOLDERS = List.of("/sys/class/infiniband", "/sys/class/net");

    private LinuxDiscovery() {}

    /** Empty when the files describe no CPU. */
    static Optional<Topology> read(SystemFiles files, BindingMethod binder) {
        CpuSet online = SysfsCpus.described(files, SysfsCpus.online(files));
        if (online.isEmpty()) {
            return Optional.empty();
        }
        String cpuinfo = files.text("/proc/cpuinfo");
        List<TopologyPart> parts = new ArrayList<>();
        for (TopologyPart part : SysfsCpus.around(files, online, online)) {
            parts.addAll(
                    part.level() == TopologyLevel.CORE && pairsCores(cpuinfo) ? split(files, part) : List.of(part));
        }
        AllowedResources allowed = new AllowedResources(files);
        SysfsNodes nodes = new SysfsNodes(files);
        List<TopologyPart> nodeParts = nodes.parts(online);
        parts.addAll(nodeParts);

        // The kernel never lists a node without memory as allowed, yet its CPUs are as good as any.
        CpuSet allowedNodes = allowed.nodes(nodes.ids()).or(nodes.withoutMemory(nodeParts));
        // Sorted before anything is taken away, so that a restriction never reorders what is left.
        List<TopologyPart> sorted = LogicalOrder.sort(parts, SysfsCpus.groups(files, online)).stream()
                .filter(part -> part.level() != TopologyLevel.NUMA || allowedNodes.contains(part.id()))
                .toList();
        long memory = HostMemory.fromFiles(files);
        Topology whole = new Topology(
                model(cpuinfo),
                memory == Long.MAX_VALUE ? 0 : memory,
                (int) Math.min(
                        Topology.NO_QUOTA, Cgroup.find(files, "cpu").cpuQuota().amount()),
                sorted,
                nodes.nodes(allowedNodes),
                devices(files, nodeParts),
                binder);
        return Optional.of(whole.within(allowed.cpus(online)));
    }

    /** AMD's families 21 and 22 pair whole cores in a "compute unit", which Linux shows as one core's threads. */
    private static boolean pairsCores(String cpuinfo) {
        String start = cpuinfo.substring(0, Math.min(cpuinfo.length(), 200));
        return SystemFiles.field(start, "vendor_id").equals("AuthenticAMD")
                && List.of("21", "22").contains(SystemFiles.field(start, "cpu family"));
    }

    private static List<TopologyPart> split(SystemFiles files, TopologyPart unit) {
        List<TopologyPart> cores = unit.cpus().stream()
                .mapToObj(cpu ->
                        new TopologyPart(TopologyLevel.CORE, CpuSet.of(cpu), SysfsCpus.label(files, cpu, "core_id"), 0))
                .toList();
        return cores.getFirst().id() == cores.getLast().id() ? List.of(unit) : cores;
    }

    private static String model(String cpuinfo) {
        return Stream.of("model name", "cpu model", "cpu", "Processor")
                .map(key -> SystemFiles.field(cpuinfo, key).replaceAll("[\\s\\p{Cntrl}]+", " "))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
    }

    private static List<NetworkDevice> devices(SystemFiles files, List<TopologyPart> nodes) {
        List<NetworkDevice> devices = new ArrayList<>();
        for (String folder : DEVICE_FOLDERS) {
            for (String name : files.names(folder)) {
                String hardware = folder + "/" + name + "/device";
                if (!name.equals("lo")) {
                    devices.add(new NetworkDevice(name, node(files, hardware, nodes), !files.exists(hardware)));
                }
            }
        }
        return devices;
    }

    /** A virtio device hangs below the PCI device that knows the node; older kernels give only the nearby CPUs. */
    private static int node(SystemFiles files, String hardware, List<TopologyPart> nodes) {
        long id = files.number(hardware + (files.exists(hardware + "/numa_node") ? "/numa_node" : "/../numa_node"));
        if (id >= 0) {
            return (int) id;
        }
        CpuSet near = files.set(hardware + "/local_cpulist", hardware + "/local_cpus");
        List<TopologyPart> touched =
                nodes.stream().filter(node -> node.cpus().intersects(near)).toList();
        return touched.size() == 1 ? touched.getFirst().id() : -1;
    }
}
