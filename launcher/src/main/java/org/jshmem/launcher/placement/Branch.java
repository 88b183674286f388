package org.jshmem.launcher.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.Values;
import org.jshmem.topology.Level;
import org.jshmem.topology.Part;
import org.jshmem.topology.Topology;

/**
 * A part with those inside it, for showing a topology as a tree.
 *
 * @param index its logical number within its level
 */
record Branch(Part part, int index, List<Branch> children) {
    /** The outermost parts. */
    static List<Branch> roots(Topology topology) {
        List<Branch> roots = new ArrayList<>();
        Deque<Branch> open = new ArrayDeque<>();
        Map<Level, Integer> counts = new EnumMap<>(Level.class);
        for (Part part : topology.parts()) {
            while (!open.isEmpty() && !open.getLast().part.cpus().containsAll(part.cpus())) {
                open.removeLast();
            }
            Branch branch = new Branch(part, counts.merge(part.level(), 1, Integer::sum) - 1, new ArrayList<>());
            (open.isEmpty() ? roots : open.getLast().children).add(branch);
            open.addLast(branch);
        }
        return roots;
    }

    Level level() {
        return part.level();
    }

    /** Such as "Core 3" or "L2 (1.0 MiB)". NUMA nodes and CPUs go by the kernel's numbers, as in other tools. */
    String title() {
        String size = part.bytes() > 0 ? " (" + Values.bytes(part.bytes()) + ")" : "";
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
