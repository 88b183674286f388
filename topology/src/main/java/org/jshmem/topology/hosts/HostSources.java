package org.jshmem.topology.hosts;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All the places that may name a job's hosts. Each picks from the one before it: a scheduler's allocation, the
 * hostfile, {@code --host}, the rankfile.
 *
 * @param localName what the launcher's host calls itself
 */
public record HostSources(
        Map<String, String> environment,
        Optional<Path> hostfile,
        Optional<String> hostOption,
        Optional<Path> rankfile,
        String localName) {

    /**
     * Reads and checks them all.
     *
     * @throws org.jshmem.mca.Fault naming the file and line, the option or the variable at fault
     */
    public HostList read() {
        HostNames names = new HostNames(localName);
        HostTable table = allocation(names);
        if (hostfile.isPresent()) {
            table = pick(Hostfile.read(hostfile.get(), names, false), table);
        }
        if (hostOption.isPresent()) {
            table = pick(option(hostOption.get(), names, table != null), table);
        }
        boolean listed = table != null;
        if (table == null) {
            table = rankfile.isPresent() ? new HostTable(names, "the rankfile") : localOnly(names);
        }
        if (rankfile.isPresent()) {
            Rankfile.read(rankfile.get(), table, listed, names);
        }
        return table.build(listed || rankfile.isPresent());
    }

    private static HostTable pick(HostTable table, @Nullable HostTable wider) {
        if (wider != null) {
            table.inheritFrom(wider);
        }
        return table;
    }

    private HostTable localOnly(HostNames names) {
        HostTable table = new HostTable(names, "this host");
        table.mention(HostNames.isValid(localName) ? localName : "localhost", new Origin("this host"));
        return table;
    }

    /** A name without a count is one slot, unless it picks from a wider list that knows better. */
    private static HostTable option(String text, HostNames names, boolean picks) {
        Origin origin = new Origin("--host");
        HostTable table = new HostTable(names, "the --host list");
        Set<HostTable.Row> detected = new HashSet<>();
        for (String item : origin.blame(() -> NodeList.items(text))) {
            HostSpec spec = HostSpec.parse(item, origin);
            String count = spec.count().orElse("1");
            boolean detect = count.equals("*") || count.equalsIgnoreCase("auto");
            int slots = detect ? 1 : origin.number("slot count", count, 0, Host.MAX_SLOTS);
            for (String name : spec.names()) {
                HostTable.Row row = table.mention(name, origin);
                row.setUser(spec.user());
                if (detect) {
                    detected.add(row);
                } else if (!picks || spec.count().isPresent() || row.mentions > 1) {
                    row.addSlots(slots);
                }
                for (int i = 0; i < slots && i < Host.MAX_SLOTS - table.sequenceLength(); i++) {
                    table.assign(row, Optional.empty(), origin);
                }
            }
        }
        if (table.rows().isEmpty()) {
            throw origin.fault("the list is empty. Write it like a:4,b:4.");
        }
        detected.forEach(row -> row.slots = OptionalInt.empty());
        return table;
    }

    private @Nullable HostTable allocation(HostNames names) {
        Optional<String> nodes = firstSet("SLURM_JOB_NODELIST", "SLURM_NODELIST");
        if (nodes.isPresent()) {
            return slurm(nodes.get(), names);
        }
        return firstSet("PBS_NODEFILE")
                .map(variable -> Hostfile.read(Path.of(value(variable)), names, true))
                .orElse(null);
    }

    private HostTable slurm(String variable, HostNames names) {
        Origin origin = new Origin(variable);
        HostTable table = new HostTable(names, "the Slurm allocation");
        List<String> hosts = origin.blame(() -> NodeList.expand(value(variable)));
        if (hosts.isEmpty()) {
            throw origin.fault("the list is empty. Unset the variable, or run inside a Slurm allocation.");
        }
        List<Integer> counts = firstSet("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE")
                .map(name -> counts(name, hosts.size()))
                .orElse(List.of());
        for (int i = 0; i < hosts.size(); i++) {
            String name = HostSpec.parse(hosts.get(i), origin).names().getFirst();
            HostTable.Row row = table.mention(name, origin);
            if (!counts.isEmpty()) {
                row.addSlots(counts.get(i));
            }
            table.assign(row, Optional.empty(), origin);
        }
        return table;
    }

    private List<Integer> counts(String variable, int hosts) {
        Origin origin = new Origin(variable);
        List<Integer> counts = origin.blame(() -> NodeList.counts(value(variable)));
        if (counts.size() < hosts) {
            throw origin.fault("it has counts for " + counts.size() + " of the allocation's " + hosts
                    + " hosts. Give one for each host, or unset it.");
        }
        return counts;
    }

    private Optional<String> firstSet(String... variables) {
        return Stream.of(variables).filter(name -> !value(name).isEmpty()).findFirst();
    }

    private String value(String variable) {
        return environment.getOrDefault(variable, "").strip();
    }
}
