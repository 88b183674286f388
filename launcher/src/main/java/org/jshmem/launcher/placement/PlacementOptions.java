package org.jshmem.launcher.placement;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jshmem.mca.Settings;
import org.jshmem.topology.Topology;
import org.jshmem.topology.hosts.Host;
import org.jshmem.topology.hosts.HostList;
import org.jshmem.topology.hosts.NodeList;
import org.jshmem.topology.placement.Placement;
import org.jshmem.topology.placement.PlacementRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that say where PEs go. */
public final class PlacementOptions {
    @Option(names = {"-n", "-np", "--np"}, paramLabel = "N", description = "How many PEs to start.")
    private @Nullable Integer pes;

    @Option(names = {"-H", "--host"}, paramLabel = "LIST", description = "Hosts and their slots, such as a:4,b:4.")
    private String hosts = "";

    @Option(names = "--dry-run", description = "Show where each PE would run, and start nothing.")
    private boolean dryRun;

    @Option(names = "--report-bindings", description = "Say on stderr what each PE is bound to.")
    private boolean reportBindings;

    public PlacementOptions() {}

    public PlacementRequest request(Settings settings, Map<String, String> environment) {
        List<Host> list = new ArrayList<>();
        for (String item : NodeList.expand(hosts)) {
            String[] parts = item.split(":");
            list.add(Host.named(parts[0], parts[0].equals("localhost"))
                    .withSlots(parts.length > 1 ? Integer.parseInt(parts[1]) : 1));
        }
        return new PlacementRequest(
                list.isEmpty()
                        ? new HostList(HostList.Source.LOCAL, List.of(Host.named("localhost", true)))
                        : new HostList(HostList.Source.OPTION, list),
                pes == null ? OptionalInt.empty() : OptionalInt.of(pes));
    }

    /** The topology that stands in for every host's in a dry run. */
    public Optional<Topology> sysroot() {
        return Optional.empty();
    }

    public boolean dryRun() {
        return dryRun;
    }

    public void printDryRun(List<Placement> placements, PrintWriter out) {
        for (Placement pe : placements) {
            out.println(pe.rank() + "\t" + pe.host().name() + "\t"
                    + pe.cpus().map(Object::toString).orElse("unbound"));
        }
        out.flush();
    }

    public void reportBindings(List<Placement> placements, PrintWriter err) {
        if (reportBindings) {
            printDryRun(placements, err);
        }
    }
}
