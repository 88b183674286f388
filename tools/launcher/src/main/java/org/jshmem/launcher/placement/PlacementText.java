package org.jshmem.launcher.placement;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jshmem.placement.policies.Placement;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;

/** Placements as text. */
final class PlacementText {
    private static final String UNBOUND = "unbound";

    private PlacementText() {}

    static String tsv(List<Placement> placements) {
        return placements.stream()
                .map(pe -> pe.rank() + "\t" + pe.host().label() + "\t" + cpus(pe) + "\n")
                .collect(joining());
    }

    static String table(List<Placement> placements) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("PE", "Host", "Package", "NUMA", "Cores", "CPUs"));
        for (Placement pe : placements) {
            rows.add(List.of(
                    Integer.toString(pe.rank()),
                    pe.host().label(),
                    numbers(pe, TopologyLevel.PACKAGE),
                    numbers(pe, TopologyLevel.NUMA),
                    numbers(pe, TopologyLevel.CORE),
                    cpus(pe)));
        }
        String format = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(joining("  "));
        return rows.stream()
                .map(row -> format.formatted(row.toArray()).stripTrailing() + "\n")
                .collect(joining());
    }

    /** Open MPI's {@code --report-bindings}, word for word, so that scripts which read it go on working. */
    static String report(List<Placement> placements, long launcherPid) {
        return placements.stream()
                .map(pe -> "[" + pe.host().label() + ":" + launcherPid + "] MCW rank " + pe.rank() + " "
                        + pe.cpus()
                                .map(cpus -> binding(pe.topology(), cpus))
                                .orElse("is not bound (or bound to all available processors)")
                        + "\n")
                .collect(joining());
    }

    private static String binding(Topology topology, CpuSet bound) {
        List<String> entries = new ArrayList<>();
        StringBuilder picture = new StringBuilder();
        List<TopologyPart> packages = topology.parts(TopologyLevel.PACKAGE);
        int coreIndex = 0;
        for (int socket = 0; socket < packages.size(); socket++) {
            List<String> cores = new ArrayList<>();
            for (TopologyPart core :
                    topology.parts(TopologyLevel.CORE, packages.get(socket).cpus())) {
                int[] threads = core.cpus().toArray();
                CpuSet taken = CpuSet.of(IntStream.range(0, threads.length)
                        .filter(i -> bound.contains(threads[i]))
                        .toArray());
                if (!taken.isEmpty()) {
                    entries.add("socket " + socket + "[core " + coreIndex + "[hwt " + taken + "]]");
                }
                cores.add(IntStream.range(0, threads.length)
                        .mapToObj(i -> taken.contains(i) ? "B" : ".")
                        .collect(joining()));
                coreIndex++;
            }
            picture.append('[').append(String.join("/", cores)).append(']');
        }
        return "bound to " + String.join(", ", entries) + ": " + picture;
    }

    private static String cpus(Placement pe) {
        return pe.cpus().map(CpuSet::toString).orElse(UNBOUND);
    }

    /** The parts that a PE is bound to, by the numbers that {@code topo} shows. */
    private static String numbers(Placement pe, TopologyLevel level) {
        List<TopologyPart> parts = pe.topology().parts(level);
        CpuSet numbers = CpuSet.of(IntStream.range(0, parts.size())
                .filter(i -> parts.get(i).cpus().intersects(pe.cpus().orElse(CpuSet.EMPTY)))
                .map(i -> level == TopologyLevel.NUMA ? parts.get(i).id() : i)
                .toArray());
        return numbers.isEmpty() ? "-" : numbers.toString();
    }
}
