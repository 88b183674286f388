package org.jshmem.launcher.placement;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.topology.NumaNode;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;

/** A topology as text. */
final class TopologyText {
    private TopologyText() {}

    static String tsv(Topology topology) {
        return Stream.of(TopologyLevel.values())
                .flatMap(level -> topology.parts(level).stream())
                .map(part -> part.level() + "\t" + part.cpus() + "\n")
                .collect(joining());
    }

    static String tree(String name, Topology topology) {
        StringBuilder text = new StringBuilder(name + ": " + summary(topology) + "\n");
        for (TopologyTreeNode root : TopologyTreeNode.roots(topology)) {
            append(text, root, "  ");
        }
        extras(topology).forEach(line -> text.append("  ").append(line).append('\n'));
        if (topology.nodes().size() > 1) {
            text.append("\nNUMA distances:\n").append(distances(topology.nodes()));
        }
        return text.toString();
    }

    /** One line, such as "2 packages, 16 cores, 32 CPUs, 64 GiB, Some Processor". */
    static String summary(Topology topology) {
        List<String> facts = new ArrayList<>(List.of(
                count(topology, TopologyLevel.PACKAGE, "package"),
                count(topology, TopologyLevel.CORE, "core"),
                count(topology, TopologyLevel.HWTHREAD, "CPU")));
        if (topology.memoryBytes() > 0) {
            facts.add(ValueFormats.bytes(topology.memoryBytes()));
        }
        if (!topology.model().isEmpty()) {
            facts.add(topology.model());
        }
        return String.join(", ", facts);
    }

    /** What has no place in the tree of CPUs: memory without any, and network hardware. */
    static List<String> extras(Topology topology) {
        List<Integer> inTree = topology.parts(TopologyLevel.NUMA).stream()
                .map(TopologyPart::id)
                .toList();
        return Stream.concat(
                        topology.nodes().stream()
                                .filter(node -> !inTree.contains(node.id()))
                                .map(node -> "NUMA node " + node.id() + " (" + ValueFormats.bytes(node.bytes())
                                        + ", memory only)"),
                        topology.devices().stream()
                                .filter(device -> !device.virtual())
                                .map(device -> "Network " + device.name()
                                        + (device.node() < 0 ? "" : " (NUMA node " + device.node() + ")")))
                .toList();
    }

    /** A part that holds just one other shares its line, and a core lists its CPUs. */
    private static void append(StringBuilder text, TopologyTreeNode first, String indent) {
        TopologyTreeNode node = first;
        text.append(indent).append(node.title());
        while (node.level() != TopologyLevel.CORE && node.children().size() == 1) {
            node = node.children().getFirst();
            text.append(" + ").append(node.title());
        }
        if (node.level() == TopologyLevel.CORE) {
            text.append(node.part().cpus().size() == 1 ? ": CPU " : ": CPUs ")
                    .append(node.part().cpus())
                    .append('\n');
        } else {
            text.append('\n');
            node.children().forEach(child -> append(text, child, indent + "  "));
        }
    }

    private static String distances(List<NumaNode> nodes) {
        StringBuilder text = new StringBuilder("  node");
        nodes.forEach(node -> text.append("%5s".formatted(node.id())));
        for (NumaNode node : nodes) {
            text.append('\n').append("%6s".formatted(node.id()));
            node.distances().forEach(distance -> text.append("%5s".formatted(distance)));
        }
        return text.append('\n').toString();
    }

    private static String count(Topology topology, TopologyLevel level, String noun) {
        int count = topology.parts(level).size();
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
