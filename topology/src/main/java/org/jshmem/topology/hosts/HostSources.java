package org.jshmem.topology.hosts;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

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
        return SmallHeap.orRefuse(this::readAll);
    }

    private HostList readAll() {
        HostNames names = new HostNames(localName);
        HostTable table = new BatchAllocation(environment, names).read().orElse(null);
        if (hostfile.isPresent()) {
            table = Hostfile.read(hostfile.get(), new HostTable(names, "the hostfile " + hostfile.get()), false)
                    .pickFrom(table);
        }
        if (hostOption.isPresent()) {
            table = option(hostOption.get(), names, table != null).pickFrom(table);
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

    private HostTable localOnly(HostNames names) {
        HostTable table = new HostTable(names, "this host");
        table.mention(HostNames.isValid(localName) ? localName : "localhost", new Origin("this host"));
        return table;
    }

    /**
     * A name without a count is one slot, unless it picks from a wider list that knows better. A ^ leaves out one host
     * or, at the start of the list, all of them.
     */
    private static HostTable option(String text, HostNames names, boolean picks) {
        Origin origin = new Origin("--host");
        HostTable table = new HostTable(names, "the --host list");
        Set<HostTable.Row> detected = new HashSet<>();
        List<String> items = origin.blame(() -> NodeList.items(text));
        if (items.isEmpty()) {
            throw origin.fault("the list is empty. Write it like a:4,b:4.");
        }
        for (String item : items) {
            if (item.startsWith("^") || items.getFirst().startsWith("^")) {
                HostSpec.parse(item.replaceFirst("^\\^", ""), origin)
                        .names()
                        .forEach(name -> table.exclude(name, origin));
                continue;
            }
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
                for (int i = 0; i < slots && table.sequenceLength() <= Host.MAX_SLOTS; i++) {
                    table.assign(row, Optional.empty(), origin);
                }
            }
        }
        detected.forEach(row -> row.slots = OptionalInt.empty());
        return table;
    }
}
