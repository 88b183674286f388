package org.jshmem.launcher.placement;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.hosts.HostList;
import org.jshmem.placement.hosts.HostSources;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.placement.hosts.SmallHeap;
import org.jshmem.placement.policies.MapPolicy;
import org.jshmem.placement.policies.Placement;
import org.jshmem.placement.policies.PlacementPolicies;
import org.jshmem.placement.policies.PlacementRequest;
import org.jshmem.topology.PeSite;
import org.jshmem.topology.PlacementSettings;
import org.jshmem.topology.Topology;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code run} that say where PEs go, and that show it. */
public final class PlacementOptions {
    private enum PlacementFormat {
        TABLE,
        TSV,
        SVG
    }

    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "N",
            description = "How many PEs to start. By default, one for each slot or core, within any CPU quota.")
    private @Nullable Integer pes;

    @Option(
            names = {"-H", "--host", "-host"},
            paramLabel = "LIST",
            description = "Hosts and their slots, such as a:4,b:4 or n[01-08]:16. ^a,b leaves hosts out.")
    private List<String> hosts = new ArrayList<>();

    @Option(
            names = {"--hostfile", "-hostfile", "--machinefile", "-machinefile"},
            paramLabel = "FILE",
            description = "A list of hosts in Open MPI's, MPICH's or PBS's form.")
    private @Nullable Path hostfile;

    @Option(
            names = {"--rankfile", "-rankfile", "-rf"},
            paramLabel = "FILE",
            description = "A host and CPUs for each rank, as in 'rank 0=a slot=0-1'.")
    private @Nullable Path rankfile;

    @Mixin
    private PolicyOptions policyOptions = new PolicyOptions();

    @Option(
            names = {"--report-bindings", "-report-bindings"},
            description = "Say on stderr what each PE is bound to.")
    private boolean reportBindings;

    @Option(
            names = {"--display-map", "-display-map"},
            description = "Show on stderr where each PE runs, then start them.")
    private boolean displayMap;

    @Option(names = "--dry-run", description = "Show where each PE would run, and start none.")
    private boolean dryRun;

    @Option(names = "--format", paramLabel = "FORM", description = "With --dry-run: table (the default), tsv or svg.")
    private @Nullable String format;

    @Option(
            names = "--sysroot",
            paramLabel = "DIR",
            description = "With --dry-run: take every host to be the machine whose sys and proc are copied here.")
    private @Nullable Path sysroot;

    private boolean hasRankfile;

    public PlacementOptions() {}

    /** Adds the PEs of one more program to {@code -n}, and returns the number before. */
    public int addPes(int more) {
        if (pes == null) {
            throw Fault.badInput("The first of several programs needs its own -n, as in -n 1 A.java : -n 3 B.java.");
        }
        int before = pes;
        for (int count : List.of(before, more)) {
            if (count < 1 || count > JobHost.MAX_SLOTS) {
                throw Fault.badInput("A program cannot have " + count + " PEs. Give each -n a number from 1 to "
                        + JobHost.MAX_SLOTS + ".");
            }
        }
        pes = before + more;
        return before;
    }

    /** Whether the last {@link #request} read a rank file, however that was named. */
    public boolean hasRankfile() {
        return hasRankfile;
    }

    /** Reads the host lists and policies, and refuses whatever is wrong with them. */
    public PlacementRequest request(Settings settings, Map<String, String> environment) {
        if (!dryRun && (format != null || sysroot != null)) {
            throw Fault.badInput((format != null ? "--format" : "--sysroot") + " is for dry runs. Add --dry-run.");
        }
        var _ = format();
        reportBindings |= settings.get(PlacementSettings.REPORT_BINDINGS);
        PlacementPolicies policies = policyOptions.policies(settings, rankfile != null);
        MapPolicy map = policies.map();
        Optional<Path> ranks = file(map, MapPolicy.MapKind.RANKFILE, rankfile, "--rankfile");
        if (map.kind() == MapPolicy.MapKind.RANKFILE && ranks.isEmpty()) {
            throw Fault.badInput("--map-by rankfile needs the file. Write --rankfile FILE instead.");
        }
        hasRankfile = ranks.isPresent();
        HostList list = new HostSources(
                        environment,
                        file(map, MapPolicy.MapKind.SEQ, hostfile, "--hostfile"),
                        hosts.isEmpty() ? Optional.empty() : Optional.of(String.join(",", hosts)),
                        ranks,
                        PeSite.localHostName())
                .read();
        return new PlacementRequest(list, pes == null ? OptionalInt.empty() : OptionalInt.of(pes), policies);
    }

    /** The topology that stands in for every host's in a dry run. */
    public Optional<Topology> sysroot() {
        return Optional.ofNullable(sysroot).map(Topology::read);
    }

    public boolean dryRun() {
        return dryRun;
    }

    public void printDryRun(List<Placement> placements, PrintWriter out) {
        out.print(SmallHeap.orRefuse(() -> switch (format()) {
            case TABLE -> PlacementText.table(placements);
            case TSV -> PlacementText.tsv(placements);
            case SVG -> TopologyPicture.of(placements);
        }));
        out.flush();
    }

    /** Does nothing unless the map or the report was asked for. */
    public void reportBindings(List<Placement> placements, PrintWriter err) {
        if (displayMap) {
            err.print(PlacementText.table(placements));
            err.flush();
        }
        if (reportBindings) {
            err.print(PlacementText.report(placements, ProcessHandle.current().pid()));
            err.flush();
        }
    }

    private PlacementFormat format() {
        return format == null ? PlacementFormat.TABLE : OptionValues.choice("--format", format, PlacementFormat.class);
    }

    /** Open MPI 5 names these files inside --map-by. */
    private static Optional<Path> file(MapPolicy map, MapPolicy.MapKind kind, @Nullable Path given, String option) {
        Optional<Path> inPolicy = map.value(MapPolicy.Modifier.FILE)
                .filter(_ -> map.kind() == kind)
                .map(Path::of);
        if (given != null && inPolicy.isPresent()) {
            throw Fault.badInput(option + " and FILE= in --map-by both name a file. Give only one of them.");
        }
        return inPolicy.or(() -> Optional.ofNullable(given));
    }
}
