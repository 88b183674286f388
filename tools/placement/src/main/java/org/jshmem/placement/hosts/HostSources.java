package org.jshmem.placement.hosts;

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
     * @throws org.jshmem.mca.errors.Fault naming the file and line, the option or the variable at fault
     */
    public HostList read() {
        return SmallHeap.orRefuse(this::readAll);
    }

    private HostList readAll() {
        HostNames names = new HostNames(localName);
        HostListBuilder builder = new BatchAllocation(environment, names).read().orElse(null);
        if (hostfile.isPresent()) {
            builder = Hostfile.read(hostfile.get(), new HostListBuilder(names, "the hostfile " + hostfile.get()), false)
                    .pickFrom(builder);
        }
        if (hostOption.isPresent()) {
            builder = option(hostOption.get(), names, builder != null).pickFrom(builder);
        }
        boolean listed = builder != null;
        if (builder == null) {
            builder = rankfile.isPresent() ? new HostListBuilder(names, "the rankfile") : localOnly(names);
        }
        if (rankfile.isPresent()) {
            Rankfile.read(rankfile.get(), builder, listed, names);
        }
        return builder.build(listed || rankfile.isPresent());
    }

    private HostListBuilder localOnly(HostNames names) {
        HostListBuilder builder = new HostListBuilder(names, "this host");
        builder.mention(HostNames.isValid(localName) ? localName : "localhost", new InputLocation("this host"));
        return builder;
    }

    /**
     * A name without a count is one slot, unless it picks from a wider list that knows better. A ^ leaves out one host
     * or, at the start of the list, all of them.
     */
    private static HostListBuilder option(String text, HostNames names, boolean picks) {
        InputLocation origin = new InputLocation("--host");
        HostListBuilder builder = new HostListBuilder(names, "the --host list");
        Set<HostListBuilder.HostEntry> detected = new HashSet<>();
        List<String> items = origin.blame(() -> SlurmNodeList.items(text));
        if (items.isEmpty()) {
            throw origin.fault("the list is empty. Write it like a:4,b:4.");
        }
        for (String item : items) {
            if (item.startsWith("^") || items.getFirst().startsWith("^")) {
                HostSpec.parse(item.replaceFirst("^\\^", ""), origin)
                        .names()
                        .forEach(name -> builder.exclude(name, origin));
                continue;
            }
            HostSpec spec = HostSpec.parse(item, origin);
            String count = spec.count().orElse("1");
            boolean detect = count.equals("*") || count.equalsIgnoreCase("auto");
            int slots = detect ? 1 : origin.number("slot count", count, 0, JobHost.MAX_SLOTS);
            for (String name : spec.names()) {
                HostListBuilder.HostEntry row = builder.mention(name, origin);
                row.setUser(spec.user());
                if (detect) {
                    detected.add(row);
                } else if (!picks || spec.count().isPresent() || row.mentions > 1) {
                    row.addSlots(slots);
                }
                for (int i = 0; i < slots && builder.sequenceLength() <= JobHost.MAX_SLOTS; i++) {
                    builder.assign(row, Optional.empty(), origin);
                }
            }
        }
        detected.forEach(row -> row.slots = OptionalInt.empty());
        return builder;
    }
}
