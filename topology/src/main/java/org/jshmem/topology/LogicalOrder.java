package org.jshmem.topology;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Puts parts in hwloc's logical order: depth first through the tree that their CPUs form, lowest CPU first. */
final class LogicalOrder {
    /** When firmware describes two parts that overlap without nesting, the one listed first here is believed. */
    private static final List<TopologyLevel> TRUST = List.of(
            TopologyLevel.HWTHREAD,
            TopologyLevel.CORE,
            TopologyLevel.PACKAGE,
            TopologyLevel.NUMA,
            TopologyLevel.L1CACHE,
            TopologyLevel.L2CACHE,
            TopologyLevel.L3CACHE);

    /** For each CPU, the sets that hold it. */
    private final Map<Integer, List<CpuSet>> ancestors = new HashMap<>();

    private LogicalOrder() {}

    /**
     * Sorts the parts, and drops caches that do not fit the tree.
     *
     * @param groups further sets of CPUs that belong together
     */
    static List<TopologyPart> sort(List<TopologyPart> parts, List<CpuSet> groups) {
        LogicalOrder tree = new LogicalOrder();
        List<TopologyPart> kept = new ArrayList<>();
        for (TopologyLevel level : TRUST) {
            for (TopologyPart part : parts) {
                if (part.level() == level && (tree.insert(part.cpus()) || !level.isCache())) {
                    kept.add(part);
                }
            }
        }
        for (CpuSet group : groups) {
            tree.insert(group);
        }
        // Parts that start at the same CPU nest, so the larger comes first.
        Map<Integer, int[]> paths = tree.paths();
        IdentityHashMap<TopologyPart, int[]> keys = new IdentityHashMap<>();
        for (TopologyPart part : kept) {
            int[] start = {Integer.MAX_VALUE};
            for (int cpu : part.cpus().toArray()) {
                int[] path = requireNonNull(paths.get(cpu));
                start = Arrays.compare(path, start) < 0 ? path : start;
            }
            int[] key = Arrays.copyOf(start, start.length + 2);
            key[start.length] = -part.cpus().size();
            key[start.length + 1] = part.level().ordinal();
            keys.put(part, key);
        }
        kept.sort((one, other) -> Arrays.compare(keys.get(one), keys.get(other)));
        return kept;
    }

    private boolean insert(CpuSet set) {
        for (int cpu : set.toArray()) {
            for (CpuSet other : ancestors.getOrDefault(cpu, List.of())) {
                if (!set.containsAll(other) && !other.containsAll(set)) {
                    return false;
                }
            }
        }
        for (int cpu : set.toArray()) {
            ancestors.computeIfAbsent(cpu, _ -> new ArrayList<>()).add(set);
        }
        return true;
    }

    /** For each CPU, the lowest CPU of each set from the root down to it. Two paths part at two siblings. */
    private Map<Integer, int[]> paths() {
        Map<Integer, int[]> paths = new HashMap<>();
        for (Map.Entry<Integer, List<CpuSet>> entry : ancestors.entrySet()) {
            List<CpuSet> sets = entry.getValue();
            int[] path = new int[sets.size()];
            for (int i = 0; i < path.length; i++) {
                path[i] = sets.get(i).lowest();
            }
            // The sets nest, so their lowest CPUs never fall on the way down.
            Arrays.sort(path);
            paths.put(entry.getKey(), path);
        }
        return paths;
    }
}
