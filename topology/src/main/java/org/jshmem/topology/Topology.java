package org.jshmem.topology;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.mca.errors.Fault;

/**
 * One machine, as far as a process may use it: its online CPUs within the cgroup and the inherited affinity.
 *
 * @param model the processor's name, or nothing
 * @param cpuQuota how many CPUs a cgroup's quota lets the process keep busy, or {@link #NO_QUOTA}
 * @param parts depth first, which is the logical order; an outer part precedes those inside it. Every CPU lies in a
 *     package, a core and a hardware thread, but may lack a cache or a NUMA node.
 */
public record Topology(
        String model,
        long memoryBytes,
        int cpuQuota,
        List<TopologyPart> parts,
        List<NumaNode> nodes,
        List<NetworkDevice> devices,
        BindingMethod binder) {

    static final int NO_QUOTA = Integer.MAX_VALUE;

    /** A machine with no CPU quota. */
    public Topology(
            String model,
            long memoryBytes,
            List<TopologyPart> parts,
            List<NumaNode> nodes,
            List<NetworkDevice> devices,
            BindingMethod binder) {
        this(model, memoryBytes, NO_QUOTA, parts, nodes, devices, binder);
    }

    public Topology {
        parts = List.copyOf(parts);
        nodes = List.copyOf(nodes);
        devices = List.copyOf(devices);
    }

    /** This machine: from /sys, or from OSHI (which takes some tenths of a second) where /sys has no CPUs. */
    public static Topology discover() {
        return discover(SystemFiles.LIVE);
    }

    static Topology discover(SystemFiles files) {
        BindingMethod binder = BindingMethod.ofThisHost();
        return LinuxDiscovery.read(files, binder).orElseGet(() -> OshiDiscovery.read(files, binder));
    }

    /**
     * Another machine, from a copy of its /sys and /proc.
     *
     * @throws Fault when the folder holds no such copy
     */
    public static Topology read(Path sysroot) {
        return LinuxDiscovery.read(new SystemFiles(sysroot.toFile()), BindingMethod.TASKSET)
                .orElseThrow(() -> Fault.badInput("Found no usable CPU under " + sysroot + SysfsCpus.FOLDER
                        + ". Name a folder that holds a copy of a Linux machine's sys and proc folders."));
    }

    /** The parts of one level; a position in this list is that part's logical index. */
    public List<TopologyPart> parts(TopologyLevel level) {
        return parts.stream().filter(part -> part.level() == level).toList();
    }

    /** The parts of one level that hold some of these CPUs. */
    public List<TopologyPart> parts(TopologyLevel level, CpuSet cpus) {
        return parts(level).stream()
                .filter(part -> part.cpus().intersects(cpus))
                .toList();
    }

    public CpuSet cpus() {
        return parts(TopologyLevel.PACKAGE).stream().map(TopologyPart::cpus).reduce(CpuSet.EMPTY, CpuSet::or);
    }

    /** The same machine with only some of its CPUs. */
    public Topology within(CpuSet allowed) {
        List<TopologyPart> kept = parts.stream()
                .filter(part -> part.cpus().intersects(allowed))
                .map(part -> part.within(allowed))
                .toList();
        return new Topology(model, memoryBytes, cpuQuota, kept, nodes, devices, binder);
    }

    /** The relative cost of reaching one node's memory from another, by their ids; the largest int when unknown. */
    public int distance(int fromNode, int toNode) {
        List<Integer> ids = nodes.stream().map(NumaNode::id).toList();
        int from = ids.indexOf(fromNode);
        int to = ids.indexOf(toNode);
        return from < 0 || to < 0
                ? Integer.MAX_VALUE
                : nodes.get(from).distances().get(to);
    }

    /** One line of ASCII, for sending to the launcher. */
    public String encode() {
        return TopologyCodec.encode(this);
    }

    /**
     * The reverse of {@link #encode}.
     *
     * @throws Fault when the text is garbled or from another release
     */
    public static Topology decode(String text) {
        return TopologyCodec.decode(text);
    }
}
