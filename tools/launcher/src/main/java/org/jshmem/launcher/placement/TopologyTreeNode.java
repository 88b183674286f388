package org.jshmem.launcher.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;

/**
 * A part with those inside it, for showing a topology as a tree.
 *
 * @param index its logical number within its level
 */
record TopologyTreeNode(TopologyPart part, int index, List<TopologyTreeNode> children) {
    /** The outermost parts. */
    static List<TopologyTreeNode> roots(Topology topology) {
        List<TopologyTreeNode> roots = new ArrayList<>();
        Deque<TopologyTreeNode> open = new ArrayDeque<>();
        Map<TopologyLevel, Integer> counts = new EnumMap<>(TopologyLevel.class);
        for (TopologyPart part : topology.parts()) {
            while (!open.isEmpty() && !open.getLast().part.cpus().containsAll(part.cpus())) {
                open.removeLast();
            }
            TopologyTreeNode node =
                    new TopologyTreeNode(part, counts.merge(part.level(), 1, Integer::sum) - 1, new ArrayList<>());
            (open.isEmpty() ? roots : open.getLast().children).add(node);
            open.addLast(node);
        }
        return roots;
    }

    TopologyLevel level() {
        return part.level();
    }

    /** Such as "Core 3" or "L2 (1.0 MiB)". NUMA nodes and CPUs go by the kernel's numbers, as in other tools. */
    String title() {
        String size = part.bytes() > 0 ? " (" + ValueFormats.bytes(part.bytes()) + ")" : "";
        return switch (level()) {
            case PACKAGE -> "Package " + index;
            case NUMA -> "NUMA node " + part.id() + size;
            case L3CACHE -> "L3" + size;
            case L2CACHE -> "L2" + size;
            case L1CACHE -> "L1" + size;
            case CORE -> "Core " + index;
            case HWTHREAD -> "CPU " + part.id();
        };
    }
}
