package org.jshmem.placement.hosts;

import java.nio.file.Path;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.mca.text.TextFile;

/** Reads Open MPI's rankfiles, whose lines are {@code rank 0=node1 slot=1:0-2}. */
final class Rankfile {
    private static final String EXAMPLE = "rank 0=node1 slot=0-1";
    private static final Pattern LINE = Pattern.compile("(?i)rank ?([^= ]+)=(\\S+)(?: slots?=(.*))?");
    private static final Pattern RELATIVE = Pattern.compile("(?i)\\+n(.*)");

    private record RankfileEntry(String host, Optional<SlotList> cpus, InputLocation origin) {}

    private Rankfile() {}

    /**
     * Makes the file's lines the builder's sequence.
     *
     * @param fixed whether the builder holds the user's host list, to which the file may add no host
     */
    static void read(Path path, HostListBuilder builder, boolean fixed, HostNames names) {
        SortedMap<Integer, RankfileEntry> entries = parse(path);
        builder.clearSequence();
        int expected = 0;
        while (!entries.isEmpty()) {
            var numbered = entries.pollFirstEntry();
            RankfileEntry entry = numbered.getValue();
            if (numbered.getKey() != expected) {
                throw entry.origin.fault("rank " + numbered.getKey() + " has a line, but rank " + expected
                        + " has none. Number the ranks from 0, without gaps.");
            }
            builder.assign(row(entry, builder, fixed, names), entry.cpus, entry.origin);
            expected++;
        }
    }

    private static SortedMap<Integer, RankfileEntry> parse(Path path) {
        SortedMap<Integer, RankfileEntry> entries = new TreeMap<>();
        HostFileLines.read(path, "rankfile", EXAMPLE, line -> {
            InputLocation origin = line.origin();
            Matcher match = LINE.matcher(line.text());
            if (!match.matches()) {
                throw origin.fault(
                        "cannot read '" + TextFile.excerpt(line.text()) + "'. Write it like '" + EXAMPLE + "'.");
            }
            int rank = origin.number("rank", match.group(1), 0, JobHost.MAX_SLOTS - 1);
            Optional<SlotList> cpus = Optional.ofNullable(match.group(3)).map(list -> SlotList.parse(list, origin));
            RankfileEntry earlier = entries.put(rank, new RankfileEntry(match.group(2), cpus, origin));
            if (earlier != null) {
                throw origin.fault("rank " + rank + " was already given at " + earlier.origin + ". Remove one line.");
            }
        });
        return entries;
    }

    private static HostListBuilder.HostEntry row(
            RankfileEntry entry, HostListBuilder builder, boolean fixed, HostNames names) {
        InputLocation origin = entry.origin;
        Matcher relative = RELATIVE.matcher(entry.host);
        String name;
        Optional<String> user = Optional.empty();
        if (relative.matches()) {
            int count = fixed ? builder.rows().size() : 1;
            int index = origin.number("host index", relative.group(1), 0, SlurmNodeList.MAX_HOSTS);
            if (index >= count) {
                throw origin.fault(entry.host + " is beyond the host list, whose last host is +n" + (count - 1)
                        + ". List more hosts with --host or --hostfile.");
            }
            name = fixed ? builder.rows().get(index).name : names.localName();
        } else {
            HostSpec spec = HostSpec.parse(entry.host, origin);
            if (spec.names().size() > 1 || spec.count().isPresent()) {
                throw origin.fault("a rank runs on one host. Write the line like '" + EXAMPLE + "'.");
            }
            name = spec.names().getFirst();
            user = spec.user();
        }
        HostListBuilder.HostEntry row = fixed ? builder.require(name, origin) : builder.mention(name, origin);
        if (!fixed) {
            row.addSlots(1);
        }
        row.setUser(user);
        return row;
    }
}
