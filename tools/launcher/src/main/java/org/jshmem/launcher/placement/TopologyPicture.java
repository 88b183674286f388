package org.jshmem.launcher.placement;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.text.TextFile;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.placement.policies.Placement;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;

/** Draws a machine as nested boxes, in the manner of lstopo, with each bound PE under the CPUs that it may run on. */
final class TopologyPicture {
    private static final int MAX_WIDTH = 1200;
    private static final int MAX_HOSTS = 64;
    private static final int MAX_LABEL = 9;
    private static final String WHITE = "#fff";
    private static final List<String> PE_COLOURS =
            List.of("#8ecbff", "#ffc078", "#8fe0a0", "#ffa8b8", "#cdb4ff", "#ffe66d", "#7fe3dc", "#e0b89a");

    private final List<Placement> bound;

    private TopologyPicture(List<Placement> pes) {
        bound = pes.stream().filter(pe -> pe.cpus().isPresent()).toList();
    }

    static String of(String name, Topology topology) {
        return machine(name, topology, List.of()).document("Topology of " + name);
    }

    static String of(List<Placement> placements) {
        Map<JobHost, List<Placement>> byHost =
                placements.stream().collect(groupingBy(Placement::host, LinkedHashMap::new, toList()));
        List<SvgBox> boxes = new ArrayList<>();
        byHost.values().stream()
                .limit(MAX_HOSTS)
                .forEach(pes -> boxes.add(
                        machine(pes.getFirst().host().label(), pes.getFirst().topology(), pes)));
        if (byHost.size() > MAX_HOSTS) {
            boxes.add(SvgBox.text((byHost.size() - MAX_HOSTS) + " more hosts are not drawn; the table lists all."));
        }
        return SvgBox.column(boxes, 3 * SvgBox.GAP).document("Placement of " + placements.size() + " PEs");
    }

    private static SvgBox machine(String name, Topology topology, List<Placement> pes) {
        List<SvgBox> content = new ArrayList<>();
        CpuSet unbound = ranks(pes.stream().filter(pe -> pe.cpus().isEmpty()).toList());
        if (!unbound.isEmpty()) {
            content.add(chip(unbound, "Unbound, on any CPU: PE " + TextFile.excerpt(unbound.toString()), 0));
        }
        content.add(new TopologyPicture(pes).draw(TopologyTreeNode.roots(topology), MAX_WIDTH));
        List<SvgBox> extras = TopologyText.extras(topology).stream()
                .map(text -> SvgBox.label(text, "#f6f1e0", 0))
                .toList();
        if (!extras.isEmpty()) {
            content.add(SvgBox.rows(extras, Math.max(content.getLast().width(), MAX_WIDTH / 2)));
        }
        return SvgBox.column(content, SvgBox.GAP).framed(name + ": " + TopologyText.summary(topology), WHITE);
    }

    private SvgBox draw(List<TopologyTreeNode> nodes, int maxWidth) {
        return SvgBox.rows(nodes.stream().map(node -> draw(node, maxWidth)).toList(), maxWidth);
    }

    private SvgBox draw(TopologyTreeNode node, int maxWidth) {
        return switch (node.level()) {
            case PACKAGE -> draw(node.children(), maxWidth - 2 * SvgBox.GAP).framed(node.title(), "#e3ecdc");
            case NUMA -> bar(node, "#f3dede", maxWidth);
            case L3CACHE, L2CACHE, L1CACHE -> bar(node, WHITE, maxWidth);
            case CORE -> core(node);
            case HWTHREAD -> SvgBox.label(node.title(), WHITE, 0);
        };
    }

    /** Memory lies as a bar across all that shares it. */
    private SvgBox bar(TopologyTreeNode node, String fill, int maxWidth) {
        SvgBox below = draw(node.children(), maxWidth);
        return SvgBox.column(List.of(SvgBox.label(node.title(), fill, below.width()), below), SvgBox.GAP);
    }

    /** A line for each hardware thread. Its PEs are under it, or under the last thread when all threads have the same. */
    private SvgBox core(TopologyTreeNode core) {
        List<SvgBox> lines = new ArrayList<>();
        int width = SvgBox.widthOf("L2 (512 KiB)") - 2 * SvgBox.GAP;
        CpuSet onCore = on(core.part().cpus());
        boolean uniform =
                core.part().cpus().stream().allMatch(cpu -> on(CpuSet.of(cpu)).equals(onCore));
        for (int cpu : core.part().cpus().toArray()) {
            CpuSet ranks = on(CpuSet.of(cpu));
            lines.add(SvgBox.label("CPU " + cpu, ranks.isEmpty() ? WHITE : colour(ranks), width));
            if (!uniform && !ranks.isEmpty()) {
                lines.add(chip(ranks, shortList(ranks), width));
            }
        }
        if (uniform && !onCore.isEmpty()) {
            lines.add(chip(onCore, shortList(onCore), width));
        }
        return SvgBox.column(lines, -1).framed(core.title(), "#d4d4d4");
    }

    private CpuSet on(CpuSet cpus) {
        return ranks(bound.stream()
                .filter(pe -> pe.cpus().orElseThrow().intersects(cpus))
                .toList());
    }

    private static SvgBox chip(CpuSet ranks, String text, int width) {
        return SvgBox.label(text, colour(ranks), width).bold().withTooltip("PE " + ranks);
    }

    private static String shortList(CpuSet ranks) {
        String list = ranks.toString();
        return list.length() < MAX_LABEL ? "PE " + list : ranks.size() + " PEs";
    }

    private static String colour(CpuSet ranks) {
        return PE_COLOURS.get(ranks.lowest() % PE_COLOURS.size());
    }

    private static CpuSet ranks(List<Placement> pes) {
        return CpuSet.of(pes.stream().mapToInt(Placement::rank).toArray());
    }
}
