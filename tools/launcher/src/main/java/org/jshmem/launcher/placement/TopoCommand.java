package org.jshmem.launcher.placement;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jshmem.topology.PeSite;
import org.jshmem.topology.Topology;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code jshmem topo}. */
@Command(
        name = "topo",
        description = "Show this machine's packages, NUMA nodes, caches, cores and network devices.",
        footer = {"%nExample:", "  jshmem topo --format svg > machine.svg"})
public final class TopoCommand implements Callable<Integer> {
    private enum TopologyFormat {
        TREE,
        TSV,
        SVG
    }

    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = "--format", paramLabel = "FORM", description = "tree (the default), tsv or svg.")
    private String format = "tree";

    @Option(
            names = "--sysroot",
            paramLabel = "DIR",
            description = "Show the machine whose sys and proc folders are copied here.")
    private @Nullable Path sysroot;

    public TopoCommand() {}

    @Override
    public Integer call() {
        TopologyFormat chosen = OptionValues.choice("--format", format, TopologyFormat.class);
        Topology topology = sysroot == null ? Topology.discover() : Topology.read(sysroot);
        String name = sysroot == null ? PeSite.localHostName() : "Machine";
        PrintWriter out = requireNonNull(spec).commandLine().getOut();
        out.print(
                switch (chosen) {
                    case TREE -> TopologyText.tree(name, topology);
                    case TSV -> TopologyText.tsv(topology);
                    case SVG -> TopologyPicture.of(name, topology);
                });
        out.flush();
        return 0;
    }
}
