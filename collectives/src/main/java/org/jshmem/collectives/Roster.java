package org.jshmem.collectives;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.jshmem.collectives.rules.CollSettings;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Fault;
import org.jshmem.spml.Member;

/** What the PEs tell each other when collectives start. */
final class Roster {
    /**
     * One PE's part.
     *
     * @param host the first PE whose heap it maps
     * @param neighbours a hash of all those
     * @param rules a digest of its rules file
     * @param problem why it refuses its settings; empty if it does not
     */
    record Entry(
            long worldBlock,
            long sharedBlock,
            long whereabouts,
            int host,
            int neighbours,
            boolean crowded,
            long rules,
            String problem) {

        String encode() {
            return new StringJoiner(" ")
                    .add(Long.toString(worldBlock))
                    .add(Long.toString(sharedBlock))
                    .add(Long.toString(whereabouts))
                    .add(Integer.toString(host))
                    .add(Integer.toString(neighbours))
                    .add(Boolean.toString(crowded))
                    .add(Long.toString(rules))
                    .add(problem)
                    .toString();
        }

        static Entry decode(String text) {
            String[] fields = text.split(" ", 8);
            return new Entry(
                    Long.parseLong(fields[0]),
                    Long.parseLong(fields[1]),
                    Long.parseLong(fields[2]),
                    Integer.parseInt(fields[3]),
                    Integer.parseInt(fields[4]),
                    Boolean.parseBoolean(fields[5]),
                    Long.parseLong(fields[6]),
                    fields[7]);
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final int[] hosts;

    private Roster(List<String> cards) {
        for (String card : cards) {
            entries.add(Entry.decode(card));
        }
        // PEs count as one host only if all of them map the same heaps.
        BitSet uneven = new BitSet();
        for (Entry entry : entries) {
            Entry first = entries.get(entry.host());
            if (entry.neighbours() != first.neighbours()) {
                uneven.set(entry.host());
                uneven.set(first.host());
            }
        }
        this.hosts = new int[entries.size()];
        for (int pe = 0; pe < hosts.length; pe++) {
            hosts[pe] =
                    uneven.get(entries.get(pe).host()) ? pe : entries.get(pe).host();
        }
    }

    /** Collective: throws on all PEs if one has a problem, or if their rules differ. */
    static Roster exchange(Member me, Entry own) {
        Roster roster = new Roster(me.job().exchange(own.encode()));
        for (int pe = 0; pe < me.size(); pe++) {
            String problem = roster.entries.get(pe).problem();
            if (!problem.isEmpty()) {
                throw Fault.badInput(pe == 0 ? problem : me.name(pe) + ": " + problem);
            }
        }
        for (int pe = 0; pe < me.size(); pe++) {
            if (roster.entries.get(pe).rules() != roster.entries.getFirst().rules()) {
                throw Fault.badInput("The PEs disagree on the rules for collectives: " + me.name(0) + " and "
                        + me.name(pe) + " have different ones. Give all PEs the same file in "
                        + CollSettings.RULES_FILE.name() + ".");
            }
        }
        return roster;
    }

    Entry entry(int worldPe) {
        return entries.get(worldPe);
    }

    /** The PEs of one PE's host, in order. */
    int[] neighbours(int worldPe) {
        return new Shape(hosts, false).membersWith(worldPe);
    }

    long[] whereabouts() {
        long[] words = new long[entries.size()];
        for (int pe = 0; pe < words.length; pe++) {
            words[pe] = entries.get(pe).whereabouts();
        }
        return words;
    }

    Shape shape(int[] worldPes) {
        int[] keys = new int[worldPes.length];
        boolean crowded = false;
        for (int pe = 0; pe < keys.length; pe++) {
            keys[pe] = hosts[worldPes[pe]];
            crowded |= entries.get(worldPes[pe]).crowded();
        }
        return new Shape(keys, crowded);
    }
}
