package org.jshmem.placement.hosts;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A host list while it is being read: it merges the names of one host, and remembers the order of all mentions. */
final class HostListBuilder {
    private static final int MAX_MENTIONS = 4 * SlurmNodeList.MAX_HOSTS;

    /** What is known of one host so far. */
    static final class HostEntry {
        String name;
        final InputLocation origin;
        int mentions;
        /** Whether another host has this name in another domain. */
        private boolean ambiguous;

        private @Nullable JobHost host;
        OptionalInt slots = OptionalInt.empty();
        OptionalInt maxSlots = OptionalInt.empty();
        Optional<String> user = Optional.empty();
        OptionalInt port = OptionalInt.empty();

        private HostEntry(String name, InputLocation origin) {
            this.name = name;
            this.origin = origin;
        }

        /** An earlier mention that gave no count counts as one slot. */
        void addSlots(int count) {
            slots = OptionalInt.of(Math.min(JobHost.MAX_SLOTS, slots.orElse(mentions > 1 ? 1 : 0) + count));
        }

        void setUser(Optional<String> name) {
            user = name.or(() -> user);
        }
    }

    private record HostMention(HostEntry row, Optional<SlotList> cpus, InputLocation origin) {}

    private final HostNames names;
    private final String description;
    private final List<HostEntry> rows = new ArrayList<>();
    /** The first row of each key. */
    private final Map<String, HostEntry> byKey = new HashMap<>();
    /** The later rows of a key, by their whole names. */
    private final Map<String, HostEntry> byName = new HashMap<>();

    private final List<HostMention> sequence = new ArrayList<>();
    private int mentions;
    private @Nullable HostListBuilder excluded;
    private boolean keepsNames;

    /** The description names this list in messages, such as "the hostfile hosts.txt". */
    HostListBuilder(HostNames names, String description) {
        this.names = names;
        this.description = description;
    }

    List<HostEntry> rows() {
        return rows;
    }

    /** Notes one more mention of a host, and returns its row. */
    HostEntry mention(String name, InputLocation origin) {
        if (++mentions > MAX_MENTIONS) {
            throw origin.fault("the list has more than " + MAX_MENTIONS + " entries, which is the limit. Shorten it.");
        }
        HostEntry row = find(name).orElseGet(() -> add(name, origin));
        row.mentions++;
        return row;
    }

    /** Makes the lists that pick from this one take its names, because its scheduler knows a host by no other. */
    void keepNames() {
        keepsNames = true;
    }

    /** Notes a {@code ^name}, which {@link #pickFrom} leaves out. */
    void exclude(String name, InputLocation origin) {
        if (excluded == null) {
            excluded = new HostListBuilder(names, description);
        }
        var _ = excluded.mention(name, origin);
    }

    /** Gives the next rank of the sequence to a host. One rank beyond the largest job is kept, to show an excess. */
    void assign(HostEntry row, Optional<SlotList> cpus, InputLocation origin) {
        if (sequence.size() <= JobHost.MAX_SLOTS) {
            sequence.add(new HostMention(row, cpus, origin));
        }
    }

    int sequenceLength() {
        return sequence.size();
    }

    void clearSequence() {
        sequence.clear();
    }

    /** The row of a host that must be in this list. */
    HostEntry require(String name, InputLocation origin) {
        return find(name)
                .orElseThrow(() -> origin.fault("the host " + name + " is not in " + description
                        + ". Name only hosts from there, such as " + rows.getFirst().name + "."));
    }

    /** The hosts that this list picks from a wider one, if there is one. A list of only exclusions picks all others. */
    HostListBuilder pickFrom(@Nullable HostListBuilder wider) {
        if (wider != null) {
            inheritFrom(wider);
        }
        if (excluded == null) {
            return this;
        }
        HostListBuilder picked = rows.isEmpty() ? wider : this;
        InputLocation origin = excluded.rows.getFirst().origin;
        if (picked == null) {
            throw origin.fault("^ leaves hosts out, but no list names any. Add a hostfile, or name the hosts to use.");
        }
        for (HostEntry row : picked.rows) {
            if (excluded.find(row.name).isPresent()) {
                row.slots = OptionalInt.of(0);
            }
        }
        if (picked.rows.stream().allMatch(row -> row.slots.orElse(1) == 0)) {
            throw origin.fault("^ leaves no host with a slot in " + picked.description + ". Leave out fewer hosts.");
        }
        return picked;
    }

    private void inheritFrom(HostListBuilder wider) {
        keepsNames = wider.keepsNames;
        for (HostEntry row : rows) {
            HostEntry other = wider.require(row.name, row.origin);
            row.name = keepsNames ? other.name : row.name;
            row.slots = row.slots.isPresent() ? row.slots : other.slots;
            row.maxSlots = row.maxSlots.isPresent() ? row.maxSlots : other.maxSlots;
            row.user = row.user.or(() -> other.user);
            row.port = row.port.isPresent() ? row.port : other.port;
        }
    }

    /** The launcher's host comes first, as in Open MPI, and hosts without slots are left out. */
    HostList build(boolean given) {
        for (HostEntry row : rows) {
            String label = row.ambiguous ? row.name : HostNames.withoutDomain(row.name);
            row.host =
                    new JobHost(row.name, label, names.isLocal(row.name), row.slots, row.maxSlots, row.user, row.port);
        }
        List<JobHost> usable = rows.stream()
                .map(row -> requireNonNull(row.host))
                .filter(host -> host.slots().orElse(1) > 0)
                .sorted(Comparator.comparing(host -> !host.local()))
                .toList();
        if (usable.isEmpty()) {
            throw rows.getFirst().origin.fault("no host has a slot. Give at least one host a count above 0.");
        }
        List<RankAssignment> assignments = sequence.stream()
                .map(entry -> new RankAssignment(requireNonNull(entry.row.host), entry.cpus, entry.origin))
                .toList();
        return new HostList(given, usable, assignments);
    }

    /** Names that differ only in their domains are different hosts; a name without a domain matches any. */
    private Optional<HostEntry> find(String name) {
        HostEntry exact = byName.get(name.toLowerCase(Locale.ROOT));
        return exact != null
                ? Optional.of(exact)
                : Optional.ofNullable(byKey.get(names.key(name)))
                        .filter(row -> names.isLocal(name)
                                || !hasDomain(name)
                                || !hasDomain(row.name)
                                || row.name.equalsIgnoreCase(name));
    }

    private static boolean hasDomain(String name) {
        return !HostNames.withoutDomain(name).equals(name);
    }

    private HostEntry add(String name, InputLocation origin) {
        if (rows.size() == SlurmNodeList.MAX_HOSTS) {
            throw origin.fault(
                    "the list has more than " + SlurmNodeList.MAX_HOSTS + " hosts, which is the limit. Shorten it.");
        }
        HostEntry row = new HostEntry(name, origin);
        rows.add(row);
        HostEntry first = byKey.putIfAbsent(names.key(name), row);
        if (first != null) {
            first.ambiguous = true;
            row.ambiguous = true;
            byName.put(name.toLowerCase(Locale.ROOT), row);
        }
        return row;
    }
}
