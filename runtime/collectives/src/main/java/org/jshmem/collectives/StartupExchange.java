package org.jshmem.collectives;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.collectives.rules.CollSettings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;

/** What the PEs tell each other when collectives start. */
final class StartupExchange {
    /**
     * One PE's part.
     *
     * @param host the first PE whose heap it maps
     * @param neighbours a hash of all those
     * @param rules a digest of its rules file
     * @param problem why it refuses its settings; empty if it does not
     */
    record StartupEntry(
            long worldBlock,
            long sharedBlock,
            long crossTeamWaits,
            int host,
            int neighbours,
            boolean crowded,
            long rules,
            String problem) {

        String encode() {
            return new StringJoiner(" ")
                    .add(Long.toString(worldBlock))
                    .add(Long.toString(sharedBlock))
                    .add(Long.toString(crossTeamWaits))
                    .add(Integer.toString(host))
                    .add(Integer.toString(neighbours))
                    .add(Boolean.toString(crowded))
                    .add(Long.toString(rules))
                    .add(problem)
                    .toString();
        }

        static StartupEntry decode(String text) {
            String[] fields = text.split(" ", 8);
            return new StartupEntry(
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

    private final List<StartupEntry> entries = new ArrayList<>();
    private final int[] hosts;

    private StartupExchange(List<String> cards) {
        for (String card : cards) {
            entries.add(StartupEntry.decode(card));
        }
        // PEs count as one host only if all of them map the same heaps.
        BitSet uneven = new BitSet();
        for (StartupEntry entry : entries) {
            StartupEntry first = entries.get(entry.host());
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
    static StartupExchange exchange(PeEnvironment me, StartupEntry own) {
        StartupExchange exchange = me.job().exchange(own.encode(), StartupExchange::new);
        for (int pe = 0; pe < me.size(); pe++) {
            String problem = exchange.entries.get(pe).problem();
            if (!problem.isEmpty()) {
                throw Fault.badInput(pe == 0 ? problem : me.name(pe) + ": " + problem);
            }
        }
        for (int pe = 0; pe < me.size(); pe++) {
            if (exchange.entries.get(pe).rules() != exchange.entries.getFirst().rules()) {
                throw Fault.badInput("The PEs disagree on the rules for collectives: " + me.name(0) + " and "
                        + me.name(pe) + " have different ones. Give all PEs the same file in "
                        + CollSettings.RULES_FILE.name() + ".");
            }
        }
        return exchange;
    }

    StartupEntry entry(int worldPe) {
        return entries.get(worldPe);
    }

    /** The PEs of one PE's host, in order. */
    int[] neighbours(int worldPe) {
        return new HostLayout(hosts, false).membersWith(worldPe);
    }

    long[] crossTeamWaits() {
        long[] words = new long[entries.size()];
        for (int pe = 0; pe < words.length; pe++) {
            words[pe] = entries.get(pe).crossTeamWaits();
        }
        return words;
    }

    HostLayout hostLayout(int[] worldPes) {
        int[] keys = new int[worldPes.length];
        boolean crowded = false;
        for (int pe = 0; pe < keys.length; pe++) {
            keys[pe] = hosts[worldPes[pe]];
            crowded |= entries.get(worldPes[pe]).crowded();
        }
        return new HostLayout(keys, crowded);
    }
}
