package org.jshmem.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads NUMA nodes. A kernel built without NUMA has one node, number 0, that holds everything. */
record SysfsNodes(SystemFiles files) {
    private static final String FOLDER = "/sys/devices/system/node";

    /** The ids of the online nodes, which may be sparse. */
    CpuSet ids() {
        CpuSet ids = files.list(FOLDER + "/online");
        ids = ids.isEmpty() ? files.numbered(FOLDER, "node") : ids;
        return ids.isEmpty() ? CpuSet.of(0) : ids;
    }

    /** The nodes that have some of these CPUs. Where firmware gives a CPU to several, the first keeps it. */
    List<TopologyPart> parts(CpuSet online) {
        List<TopologyPart> parts = new ArrayList<>();
        CpuSet left = online;
        CpuSet ids = ids();
        for (int id : ids.toArray()) {
            CpuSet cpus =
                    files.set(folder(id) + "cpulist", folder(id) + "cpumap").and(left);
            if (!cpus.isEmpty()) {
                parts.add(new TopologyPart(TopologyLevel.NUMA, cpus, id, bytes(id)));
                left = left.minus(cpus);
            }
        }
        return parts.isEmpty()
                ? List.of(new TopologyPart(TopologyLevel.NUMA, online, ids.lowest(), bytes(ids.lowest())))
                : parts;
    }

    /** The memory of the given nodes, with the distances among them. */
    List<NumaNode> nodes(CpuSet wanted) {
        int[] all = ids().toArray();
        List<NumaNode> nodes = new ArrayList<>();
        for (int id : wanted.toArray()) {
            String[] row = files.text(folder(id) + "distance").split("\\s+");
            List<Integer> distances = new ArrayList<>();
            for (int other : wanted.toArray()) {
                // A column belongs to the next online node, whatever its id.
                int column = Arrays.binarySearch(all, other);
                int distance = row.length == all.length ? (int) SystemFiles.leadingNumber(row[column]) : -1;
                distances.add(distance >= 0 ? distance : NumaNode.usualDistance(id, other));
            }
            nodes.add(new NumaNode(id, bytes(id), distances));
        }
        return nodes;
    }

    /** The ids of those of these nodes that have no memory. */
    CpuSet withoutMemory(List<TopologyPart> nodes) {
        CpuSet withMemory = files.list(FOLDER + "/has_memory");
        return CpuSet.of(nodes.stream()
                .mapToInt(TopologyPart::id)
                .filter(id -> withMemory.isEmpty() ? kibibytes(id) == 0 : !withMemory.contains(id))
                .toArray());
    }

    private long bytes(int id) {
        return Math.max(0, kibibytes(id)) * 1024;
    }

    /** -1 when unknown. */
    private long kibibytes(int id) {
        String total = SystemFiles.field(files.text(folder(id) + "meminfo"), "Node " + id + " MemTotal");
        return SystemFiles.leadingNumber(total);
    }

    private static String folder(int id) {
        return FOLDER + "/node" + id + "/";
    }
}
