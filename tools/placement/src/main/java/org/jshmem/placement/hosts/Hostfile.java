package org.jshmem.placement.hosts;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;

/** Reads the hostfiles of Open MPI ({@code a slots=4}), MPICH ({@code a:4}) and PBS or LSF (a line per slot). */
final class Hostfile {
    private static final int MAX_PORT = 65_535;

    private enum HostfileField {
        SLOTS,
        MAX_SLOTS,
        USER,
        PORT,
        /** MPICH's fields that we have options for instead. */
        IGNORED
    }

    private record HostfileEntry(
            HostSpec spec, Map<HostfileField, String> fields, Optional<SlotList> cpus, InputLocation origin) {
        OptionalInt number(HostfileField field, String what, int min, int max) {
            String text = fields.get(field);
            return text == null ? OptionalInt.empty() : OptionalInt.of(origin.number(what, text, min, max));
        }
    }

    private final HostListBuilder builder;
    /** A bare name is one slot to MPICH and the schedulers, but a whole host to Open MPI. */
    private boolean bareIsOne;

    private boolean warned;

    private Hostfile(HostListBuilder builder, boolean bareIsOne) {
        this.builder = builder;
        this.bareIsOne = bareIsOne;
    }

    static HostListBuilder read(Path path, HostListBuilder builder, boolean fromScheduler) {
        Hostfile file = new Hostfile(builder, fromScheduler);
        HostFileLines.read(path, "hostfile", "node1 slots=4", file::take);
        for (HostListBuilder.HostEntry row : builder.rows()) {
            if (file.bareIsOne && row.slots.isEmpty()) {
                row.slots = OptionalInt.of(1);
            }
        }
        return builder;
    }

    private void take(HostFileLines.HostFileLine line) {
        if (line.text().startsWith("^")) {
            HostfileEntry entry = parse(
                    new HostFileLines.HostFileLine(line.text().substring(1).strip(), line.origin()));
            entry.spec.names().forEach(name -> builder.exclude(name, line.origin()));
            return;
        }
        HostfileEntry entry = parse(line);
        entry.spec.names().forEach(name -> apply(entry, name, builder));
        bareIsOne |= entry.spec.count().isPresent();
        if (entry.fields.containsKey(HostfileField.IGNORED) && !warned) {
            Log.warn(line.origin() + ": MPICH's binding= and ifhn= are ignored."
                    + " Use --bind-to and spml_tcp_if_include instead.");
            warned = true;
        }
    }

    private static HostfileEntry parse(HostFileLines.HostFileLine line) {
        InputLocation origin = line.origin();
        List<String> words = new ArrayList<>(List.of(line.text().split(" ")));
        HostSpec spec = HostSpec.parse(words.removeFirst(), origin);
        // A spreadsheet saves a host and its slots like this, and ssh would take the number for an address.
        if (spec.names().size() > 1 && spec.names().getLast().matches("\\d+")) {
            throw origin.fault(spec.names().getLast() + " would be a host. If it counts slots, write '"
                    + spec.names().getFirst() + " slots=" + spec.names().getLast() + "'.");
        }
        Optional<SlotList> cpus = !words.isEmpty() && words.getFirst().matches("[sS]?[\\d*][^=]*")
                ? Optional.of(SlotList.parse(words.removeFirst(), origin))
                : Optional.empty();
        Map<HostfileField, String> fields = new EnumMap<>(HostfileField.class);
        for (String word : words) {
            String[] pair = word.split("=", 2);
            if (pair.length < 2) {
                throw origin.fault("unexpected '" + TextFile.excerpt(word)
                        + "'. Write one host on each line, such as 'node1 slots=4'.");
            }
            HostfileField field = field(pair[0], origin);
            if (fields.put(field, pair[1]) != null && field != HostfileField.IGNORED) {
                throw origin.fault(pair[0] + " is given twice. Remove one.");
            }
        }
        if (spec.count().isPresent() && fields.containsKey(HostfileField.SLOTS)) {
            throw origin.fault("the slots are given twice, after ':' and as slots=. Remove one.");
        }
        return new HostfileEntry(spec, fields, cpus, origin);
    }

    private static HostfileField field(String key, InputLocation origin) {
        return switch (key.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "slots", "cpu", "count" -> HostfileField.SLOTS;
            case "max_slots", "slots_max", "max_cpu", "cpu_max", "max_count", "count_max" -> HostfileField.MAX_SLOTS;
            case "username", "user_name", "user" -> HostfileField.USER;
            case "port" -> HostfileField.PORT;
            case "binding", "ifhn" -> HostfileField.IGNORED;
            default ->
                throw origin.fault("unknown field '" + TextFile.excerpt(key) + "'."
                        + Spelling.suggest(key, List.of("slots", "max_slots", "username", "port")));
        };
    }

    private static void apply(HostfileEntry entry, String name, HostListBuilder builder) {
        InputLocation origin = entry.origin;
        HostListBuilder.HostEntry row = builder.mention(name, origin);
        OptionalInt slots = entry.number(HostfileField.SLOTS, "slot count", 0, JobHost.MAX_SLOTS);
        OptionalInt maxSlots = entry.number(HostfileField.MAX_SLOTS, "slot count", 0, JobHost.MAX_SLOTS);
        OptionalInt port = entry.number(HostfileField.PORT, "port", 1, MAX_PORT);
        if (entry.spec.count().isPresent()) {
            row.addSlots(origin.number("slot count", entry.spec.count().get(), 0, JobHost.MAX_SLOTS));
        } else if (row.mentions == 1) {
            row.slots = slots.isPresent() ? slots : maxSlots;
        } else if (slots.isEmpty()) {
            row.addSlots(1);
        } else {
            throw origin.fault(name + " was already listed at " + row.origin
                    + ". Give its slots on one line only, or repeat the bare name once for each slot.");
        }
        row.maxSlots = maxSlots.isPresent() ? maxSlots : row.maxSlots;
        if (row.slots.orElse(0) > row.maxSlots.orElse(JobHost.MAX_SLOTS)) {
            throw origin.fault(name + " has " + row.slots.orElse(0) + " slots, but max_slots="
                    + row.maxSlots.orElseThrow() + ". Raise max_slots or give it fewer slots.");
        }
        row.port = port.isPresent() ? port : row.port;
        row.setUser(entry.spec.user());
        row.setUser(Optional.ofNullable(entry.fields.get(HostfileField.USER)).map(user -> HostSpec.user(user, origin)));
        builder.assign(row, entry.cpus, origin);
    }
}
