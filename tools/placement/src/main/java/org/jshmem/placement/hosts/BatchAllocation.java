package org.jshmem.placement.hosts;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jshmem.mca.text.TextFile;

/** The hosts and slots that Slurm, PBS, Grid Engine or LSF has granted. */
record BatchAllocation(Map<String, String> environment, HostNames names) {
    private static final String LSF = "the LSF allocation";

    /** Empty outside an allocation. */
    Optional<HostListBuilder> read() {
        return firstSet("SLURM_JOB_NODELIST", "SLURM_NODELIST")
                .map(this::slurm)
                .or(() -> firstSet("PBS_NODEFILE").map(file -> linePerSlot(file, "the PBS allocation")))
                .or(() -> firstSet("PE_HOSTFILE").map(this::gridEngine))
                .or(() -> firstSet("LSB_MCPU_HOSTS").map(list -> lsf(list, true)))
                .or(() -> firstSet("LSB_DJOB_HOSTFILE").map(file -> linePerSlot(file, LSF)))
                .or(() -> firstSet("LSB_HOSTS").map(list -> lsf(list, false)));
    }

    private HostListBuilder slurm(String variable) {
        InputLocation origin = new InputLocation(variable);
        HostListBuilder builder = new HostListBuilder(names, "the Slurm allocation");
        builder.keepNames();
        List<String> hosts = origin.blame(() -> SlurmNodeList.expand(value(variable)));
        if (hosts.isEmpty()) {
            throw origin.fault("the list is empty. Unset the variable, or run inside a Slurm allocation.");
        }
        List<Integer> counts = firstSet("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE")
                .map(name -> counts(name, hosts.size()))
                .orElse(List.of());
        for (int i = 0; i < hosts.size(); i++) {
            String name = HostSpec.parse(hosts.get(i), origin).names().getFirst();
            HostListBuilder.HostEntry row = builder.mention(name, origin);
            if (!counts.isEmpty()) {
                row.addSlots(counts.get(i));
            }
            builder.assign(row, Optional.empty(), origin);
        }
        return builder;
    }

    /** A line is a host, its slots, a queue and a binding. A host has a line for each of its queues. */
    private HostListBuilder gridEngine(String variable) {
        HostListBuilder builder = new HostListBuilder(names, "the Grid Engine allocation");
        HostFileLines.read(Path.of(value(variable)), variable, "node1 4 all.q@node1 UNDEFINED", line -> {
            String[] words = line.text().split(" ", 3);
            add(builder, words[0], words.length > 1 ? words[1] : "", line.origin());
        });
        return builder;
    }

    /** A variable holds names, each followed by its slots or else repeated for each slot. */
    private HostListBuilder lsf(String variable, boolean counted) {
        InputLocation origin = new InputLocation(variable);
        HostListBuilder builder = new HostListBuilder(names, LSF);
        String[] words = value(variable).split("\\s+");
        for (int i = 0; i < words.length; i += counted ? 2 : 1) {
            add(builder, words[i], !counted ? "1" : i + 1 < words.length ? words[i + 1] : "", origin);
        }
        return builder;
    }

    private static void add(HostListBuilder builder, String host, String count, InputLocation origin) {
        if (count.isEmpty()) {
            throw origin.fault("'" + TextFile.excerpt(host) + "' has no slot count. Write it like 'node1 4'.");
        }
        int slots = origin.number("slot count", count, 0, JobHost.MAX_SLOTS);
        for (String name : HostSpec.parse(host, origin).names()) {
            HostListBuilder.HostEntry row = builder.mention(name, origin);
            row.addSlots(slots);
            for (int i = 0; i < slots && builder.sequenceLength() <= JobHost.MAX_SLOTS; i++) {
                builder.assign(row, Optional.empty(), origin);
            }
        }
    }

    private HostListBuilder linePerSlot(String variable, String description) {
        return Hostfile.read(Path.of(value(variable)), new HostListBuilder(names, description), true)
                .pickFrom(null);
    }

    private List<Integer> counts(String variable, int hosts) {
        InputLocation origin = new InputLocation(variable);
        List<Integer> counts = origin.blame(() -> SlurmNodeList.counts(value(variable)));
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
