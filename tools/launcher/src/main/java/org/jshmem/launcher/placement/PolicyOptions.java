package org.jshmem.launcher.placement;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jshmem.mca.Setting;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.placement.policies.BindPolicy;
import org.jshmem.placement.policies.MapPolicy;
import org.jshmem.placement.policies.MapPolicy.Modifier;
import org.jshmem.placement.policies.PlacementPolicies;
import org.jshmem.placement.policies.RankPolicy;
import org.jshmem.topology.PlacementSettings;
import org.jshmem.topology.TopologySettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The three policies, and Open MPI's flags that are short for a part of one. */
final class PolicyOptions {
    @Option(
            names = {"--map-by", "-map-by"},
            paramLabel = "POLICY",
            description =
                    "Where PEs go: slot, node, board, numa, socket, l3cache, l2cache, l1cache, core, hwthread,"
                            + " ppr:N:OBJECT, seq or dist. After a colon: SPAN, PE=N, NOLOCAL, OVERSUBSCRIBE or NOOVERSUBSCRIBE.")
    private @Nullable String mapBy;

    @Option(
            names = {"--rank-by", "-rank-by"},
            paramLabel = "POLICY",
            description = "How PEs are numbered: slot, node, or an object such as socket. After a colon: span or fill.")
    private @Nullable String rankBy;

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "TARGET",
            description = "What each PE is bound to: none, or an object such as core."
                    + " By default, the object that --map-by names, if any.")
    private @Nullable String bindTo;

    @Option(
            names = {"--oversubscribe", "-oversubscribe"},
            description = "Allow more PEs than slots, and more bound PEs than CPUs.")
    private boolean oversubscribe;

    @Option(
            names = {"--nooversubscribe", "-nooversubscribe"},
            hidden = true)
    private boolean noOversubscribe;

    @Option(
            names = {"--nolocal", "-nolocal"},
            hidden = true)
    private boolean noLocal;

    @Option(
            names = {"--use-hwthread-cpus", "-use-hwthread-cpus"},
            description = "Count hardware threads as CPUs, rather than cores.")
    private boolean hardwareThreads;

    @Option(
            names = {"--cpu-list", "-cpu-list", "--cpu-set", "-cpu-set"},
            paramLabel = "LIST",
            description = "Keep the job to these cores of each host, by logical number, such as 0-3,8.")
    private @Nullable String cpuList;

    @Option(
            names = {"-N", "--npernode", "-npernode"},
            paramLabel = "N",
            description = "Start N PEs on each host.")
    private @Nullable String perNode;

    @Option(
            names = {"--npersocket", "-npersocket"},
            hidden = true)
    private @Nullable String perSocket;

    @Option(
            names = {"--cpus-per-proc", "-cpus-per-proc", "--cpus-per-rank", "-cpus-per-rank"},
            hidden = true)
    private @Nullable String cpusPerPe;

    PlacementPolicies policies(Settings settings, boolean hasRankfile) {
        MapPolicy map = basePolicy(settings, hasRankfile);
        map = add(map, "--nooversubscribe", Modifier.NOOVERSUBSCRIBE, noOversubscribe ? "" : null);
        map = add(map, "--nolocal", Modifier.NOLOCAL, noLocal ? "" : null);
        map = add(map, "--use-hwthread-cpus", Modifier.HWTCPUS, hardwareThreads ? "" : null);
        map = add(map, "--cpu-list", Modifier.PE_LIST, cpuList);
        map = add(map, "--cpus-per-proc", Modifier.PE, cpusPerPe);
        String device = settings.get(PlacementSettings.DEVICE);
        if (map.kind() == MapPolicy.MapKind.DIST && !map.has(Modifier.DEVICE) && !device.isEmpty()) {
            map = map.with(Modifier.DEVICE, device);
        }
        if (!settings.get(TopologySettings.BIND_CPUS).isEmpty()) {
            throw Fault.badInput(
                    TopologySettings.BIND_CPUS.name() + " (from " + settings.origin(TopologySettings.BIND_CPUS)
                            + ") is for one JVM, and the launcher sets it for each PE. Use --cpu-list or --bind-to instead.");
        }
        // A file's lines outrank the user's lasting defaults.
        boolean byLine = map.kind() == MapPolicy.MapKind.RANKFILE || map.kind() == MapPolicy.MapKind.SEQ;
        Settings defaults = byLine ? null : settings;
        return new PlacementPolicies(
                map,
                read("--rank-by", rankBy, defaults, PlacementSettings.RANKING, RankPolicy::parse),
                read("--bind-to", bindTo, hasRankfile ? null : settings, PlacementSettings.BINDING, BindPolicy::parse)
                        .orElse(BindPolicy.DEFAULT),
                oversubscribe || (settings.get(PlacementSettings.OVERSUBSCRIBE) && !map.has(Modifier.NOOVERSUBSCRIBE)),
                settings.get(PlacementSettings.PHYSICAL_RANKFILE));
    }

    /** --rankfile, --npernode and --npersocket are policies of their own, to which --map-by may add only modifiers. */
    private MapPolicy basePolicy(Settings settings, boolean hasRankfile) {
        Map<String, MapPolicy> options = new LinkedHashMap<>();
        if (hasRankfile) {
            options.put("--rankfile", MapPolicy.parse("rankfile"));
        }
        if (perNode != null) {
            options.put(
                    "--npernode",
                    OptionValues.parse("--npernode", perNode, n -> MapPolicy.parse("ppr:" + n + ":node")));
        }
        if (perSocket != null) {
            options.put(
                    "--npersocket",
                    OptionValues.parse("--npersocket", perSocket, n -> MapPolicy.parse("ppr:" + n + ":socket")));
        }
        if (options.isEmpty()) {
            return read("--map-by", mapBy, settings, PlacementSettings.MAPPING, MapPolicy::parse)
                    .orElse(MapPolicy.DEFAULT);
        }
        MapPolicy own = options.values().iterator().next();
        MapPolicy given = mapBy == null ? MapPolicy.DEFAULT : OptionValues.parse("--map-by", mapBy, MapPolicy::parse);
        if (given.kind() != MapPolicy.MapKind.DEFAULT && !(hasRankfile && given.kind() == MapPolicy.MapKind.RANKFILE)) {
            options.put("--map-by " + given, given);
        }
        if (options.size() > 1) {
            throw Fault.badInput(String.join(" and ", options.keySet())
                    + " conflict: each says where PEs go. Give only one of them.");
        }
        return new MapPolicy(own.kind(), own.level(), own.perObject(), given.modifiers());
    }

    private static MapPolicy add(MapPolicy map, String option, Modifier modifier, @Nullable String value) {
        return value == null ? map : OptionValues.parse(option, value, text -> map.with(modifier, text));
    }

    private static <T> Optional<T> read(
            String option,
            @Nullable String text,
            @Nullable Settings defaults,
            Setting<String> setting,
            Function<String, T> parser) {
        if (text != null) {
            return Optional.of(OptionValues.parse(option, text, parser));
        }
        if (defaults == null || defaults.get(setting).isEmpty()) {
            return Optional.empty();
        }
        String name = setting.name() + " (from " + defaults.origin(setting) + ")";
        return Optional.of(OptionValues.parse(name, defaults.get(setting), parser));
    }
}
