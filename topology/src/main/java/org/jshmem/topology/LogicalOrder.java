package org.jshmem.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Puts parts in hwloc's logical order: depth first through the tree that their CPUs form, lowest CPU first. */
final class LogicalOrder {
    /** When firmware describes two parts that overlap without nesting, the one listed first here is believed. */
    private static final List<Level> TRUST =
            List.of(Level.HWTHREAD, Level.CORE, Level.PACKAGE, Level.NUMA, Level.L1CACHE, Level.L2CACHE, Level.L3CACHE);

    /** For each CPU, the sets that hold it. */
    private final Map<Integer, List<CpuSet>> ancestors = new HashMap<>();

    private LogicalOrder() {}

    /**
     * Sorts the parts, and drops caches that do not fit the tree.
     *
     * @param groups further sets of CPUs that belong together
     */
    static List<Part> sort(List<Part> parts, List<CpuSet> groups) {
        LogicalOrder tree = new LogicalOrder();
        List<Part> kept = new ArrayList<>();
        for (Level level : TRUST) {
            for (Part part : parts) {
                if (part.level() == level && (tree.insert(part.cpus()) || !level.isCache())) {
                    kept.add(part);
                }
            }
        }
        groups.forEach(tree::insert);

        Map<Integer, Integer> positions = tree.positions();
        Map<Part, Integer> starts = new HashMap<>();
        for (Part part : kept) {
            starts.put(part, part.cpus().stream().map(positions::get).min().orElseThrow());
        }
        kept.sort(Comparator.<Part, Integer>comparing(starts::get)
                .thenComparing(part -> -part.cpus().size())
                .thenComparing(Part::level));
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
        set.stream()
                .forEach(cpu ->
                        ancestors.computeIfAbsent(cpu, _ -> new ArrayList<>()).add(set));
        return true;
    }

    /** Two CPUs' paths from the root part at two siblings, and the sibling with the lower CPU comes first. */
    private Map<Integer, Integer> positions() {
        Map<Integer, int[]> paths = new HashMap<>();
        ancestors.forEach((cpu, sets) -> paths.put(
                cpu,
                sets.stream()
                        .sorted(Comparator.comparing(CpuSet::size).reversed())
                        .mapToInt(CpuSet::lowest)
                        .toArray()));
        List<Integer> cpus = new ArrayList<>(paths.keySet());
        cpus.sort(Comparator.comparing(paths::get, Arrays::compare));
        Map<Integer, Integer> positions = new HashMap<>();
        IntStream.range(0, cpus.size()).forEach(i -> positions.put(cpus.get(i), i));
        return positions;
    }
}
