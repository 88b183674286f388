package org.jshmem.topology.hosts;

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
final class HostTable {
    private static final int MAX_MENTIONS = 4 * NodeList.MAX_HOSTS;

    /** What is known of one host so far. */
    static final class Row {
        String name;
        final Origin origin;
        int mentions;
        /** Whether another host has this name in another domain. */
        private boolean ambiguous;

        private @Nullable Host host;
        OptionalInt slots = OptionalInt.empty();
        OptionalInt maxSlots = OptionalInt.empty();
        Optional<String> user = Optional.empty();
        OptionalInt port = OptionalInt.empty();

        private Row(String name, Origin origin) {
            this.name = name;
            this.origin = origin;
        }

        /** An earlier mention that gave no count counts as one slot. */
        void addSlots(int count) {
            slots = OptionalInt.of(Math.min(Host.MAX_SLOTS, slots.orElse(mentions > 1 ? 1 : 0) + count));
        }

        void setUser(Optional<String> name) {
            user = name.or(() -> user);
        }
    }

    private record Mention(Row row, Optional<SlotList> cpus, Origin origin) {}

    private final HostNames names;
    private final String description;
    private final List<Row> rows = new ArrayList<>();
    /** The first row of each key. */
    private final Map<String, Row> byKey = new HashMap<>();
    /** The later rows of a key, by their whole names. */
    private final Map<String, Row> byName = new HashMap<>();

    private final List<Mention> sequence = new ArrayList<>();
    private int mentions;
    private @Nullable HostTable excluded;
    private boolean keepsNames;

    /** The description names this list in messages, such as "the hostfile hosts.txt". */
    HostTable(HostNames names, String description) {
        this.names = names;
        this.description = description;
    }

    List<Row> rows() {
        return rows;
    }

    /** Notes one more mention of a host, and returns its row. */
    Row mention(String name, Origin origin) {
        if (++mentions > MAX_MENTIONS) {
            throw origin.fault("the list has more than " + MAX_MENTIONS + " entries, which is the limit. Shorten it.");
        }
        Row row = find(name).orElseGet(() -> add(name, origin));
        row.mentions++;
        return row;
    }

    /** Makes the lists that pick from this one take its names, because its scheduler knows a host by no other. */
    void keepNames() {
        keepsNames = true;
    }

    /** Notes a {@code ^name}, which {@link #pickFrom} leaves out. */
    void exclude(String name, Origin origin) {
        if (excluded == null) {
            excluded = new HostTable(names, description);
        }
        var _ = excluded.mention(name, origin);
    }

    /** Gives the next rank of the sequence to a host. One rank beyond the largest job is kept, to show an excess. */
    void assign(Row row, Optional<SlotList> cpus, Origin origin) {
        if (sequence.size() <= Host.MAX_SLOTS) {
            sequence.add(new Mention(row, cpus, origin));
        }
    }

    int sequenceLength() {
        return sequence.size();
    }

    void clearSequence() {
        sequence.clear();
    }

    /** The row of a host that must be in this list. */
    Row require(String name, Origin origin) {
        return find(name)
                .orElseThrow(() -> origin.fault("the host " + name + " is not in " + description
                        + ". Name only hosts from there, such as " + rows.getFirst().name + "."));
    }

    /** The hosts that this list picks from a wider one, if there is one. A list of only exclusions picks all others. */
    HostTable pickFrom(@Nullable HostTable wider) {
        if (wider != null) {
            inheritFrom(wider);
        }
        if (excluded == null) {
            return this;
        }
        HostTable picked = rows.isEmpty() ? wider : this;
        Origin origin = excluded.rows.getFirst().origin;
        if (picked == null) {
            throw origin.fault("^ leaves hosts out, but no list names any. Add a hostfile, or name the hosts to use.");
        }
        for (Row row : picked.rows) {
            if (excluded.find(row.name).isPresent()) {
                row.slots = OptionalInt.of(0);
            }
        }
        if (picked.rows.stream().allMatch(row -> row.slots.orElse(1) == 0)) {
            throw origin.fault("^ leaves no host with a slot in " + picked.description + ". Leave out fewer hosts.");
        }
        return picked;
    }

    private void inheritFrom(HostTable wider) {
        keepsNames = wider.keepsNames;
        for (Row row : rows) {
            Row other = wider.require(row.name, row.origin);
            row.name = keepsNames ? other.name : row.name;
            row.slots = row.slots.isPresent() ? row.slots : other.slots;
            row.maxSlots = row.maxSlots.isPresent() ? row.maxSlots : other.maxSlots;
            row.user = row.user.or(() -> other.user);
            row.port = row.port.isPresent() ? row.port : other.port;
        }
    }

    /** The launcher's host comes first, as in Open MPI, and hosts without slots are left out. */
    HostList build(boolean given) {
        for (Row row : rows) {
            String label = row.ambiguous ? row.name : HostNames.withoutDomain(row.name);
            row.host = new Host(row.name, label, names.isLocal(row.name), row.slots, row.maxSlots, row.user, row.port);
        }
        List<Host> usable = rows.stream()
                .map(row -> requireNonNull(row.host))
                .filter(host -> host.slots().orElse(1) > 0)
                .sorted(Comparator.comparing(host -> !host.local()))
                .toList();
        if (usable.isEmpty()) {
            throw rows.getFirst().origin.fault("no host has a slot. Give at least one host a count above 0.");
        }
        List<Assignment> assignments = sequence.stream()
                .map(entry -> new Assignment(requireNonNull(entry.row.host), entry.cpus, entry.origin))
                .toList();
        return new HostList(given, usable, assignments);
    }

    /** Names that differ only in their domains are different hosts; a name without a domain matches any. */
    private Optional<Row> find(String name) {
        Row exact = byName.get(name.toLowerCase(Locale.ROOT));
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

    private Row add(String name, Origin origin) {
        if (rows.size() == NodeList.MAX_HOSTS) {
            throw origin.fault(
                    "the list has more than " + NodeList.MAX_HOSTS + " hosts, which is the limit. Shorten it.");
        }
        Row row = new Row(name, origin);
        rows.add(row);
        Row first = byKey.putIfAbsent(names.key(name), row);
        if (first != null) {
            first.ambiguous = true;
            row.ambiguous = true;
            byName.put(name.toLowerCase(Locale.ROOT), row);
        }
        return row;
    }
}
