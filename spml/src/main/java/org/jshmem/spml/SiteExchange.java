package org.jshmem.spml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.text.TextFile;
import org.jshmem.memheap.HeapSettings;
import org.jshmem.memheap.SymmetricSize;
import org.jshmem.topology.MemoryLimit;
import org.jshmem.topology.PeSite;

/**
 * A job's first exchange: where each PE runs, and whether all agree on the settings that must be the same.
 *
 * @param sites by rank
 * @param pesInside how many PEs are inside each {@link MemoryLimit#scope}
 * @param smallestShare the least that any PE gets when each limit is divided among the PEs inside it
 */
record SiteExchange(List<PeSite> sites, Map<String, Integer> pesInside, long smallestShare) {
    static SiteExchange take(Job job, Settings settings, PeSite site) {
        StringBuilder card = new StringBuilder(site.encode());
        settings.uniformValues()
                .forEach((name, value) ->
                        card.append('\n').append(name).append('=').append(value.replace('\n', ' ')));
        return job.exchange(card.toString(), SiteExchange::read);
    }

    static SiteExchange read(List<String> cards) {
        // PEs of one host often send the same card, and then share one PeSite.
        Map<String, PeSite> decoded = new HashMap<>();
        List<PeSite> sites = new ArrayList<>();
        Map<String, Integer> pesInside = new HashMap<>();
        for (String card : cards) {
            if (!decoded.containsKey(card)) {
                decoded.put(card, PeSite.decode(card.split("\n", 2)[0]));
                requireAgreement(cards.getFirst(), card, sites.size());
            }
            sites.add(decoded.get(card));
            for (MemoryLimit limit : sites.getLast().memoryLimits()) {
                pesInside.merge(limit.scope(), 1, Integer::sum);
            }
        }
        long smallestShare = Long.MAX_VALUE;
        for (PeSite site : decoded.values()) {
            for (MemoryLimit limit : site.memoryLimits()) {
                smallestShare = Math.min(smallestShare, limit.bytes() / pesInside.getOrDefault(limit.scope(), 1));
            }
        }
        return new SiteExchange(List.copyOf(sites), pesInside, smallestShare);
    }

    /** How many PEs draw on the memory of a PE's tightest limit. */
    int pesSharingMemory(int rank) {
        return pesInside.getOrDefault(sites.get(rank).memoryLimits().getLast().scope(), 1);
    }

    /** Whether more PEs may run on a PE's CPUs than there are CPUs, or draw on its quota than that allows. */
    boolean crowded(int rank) {
        PeSite own = sites.get(rank);
        int onCpus = 0;
        int onQuota = 0;
        for (PeSite other : sites) {
            if (own.sharesCpusWith(other)) {
                onCpus++;
                onQuota += own.hasSeparateQuotaFrom(other) ? 0 : 1;
            }
        }
        return onCpus > own.cpus().size() || onQuota > own.cpuCount();
    }

    /** The limit of the symmetric heap: as set, or else the smallest share. */
    long symmetricBytes(Settings settings, boolean warn) {
        SymmetricSize size = settings.get(HeapSettings.SYMMETRIC_SIZE);
        if (warn && !size.ignored().isEmpty()) {
            Log.warn("'" + TextFile.excerpt(settings.text(HeapSettings.SYMMETRIC_SIZE)) + "' (from "
                    + settings.origin(HeapSettings.SYMMETRIC_SIZE) + ") means " + size
                    + ": what follows the first letter is ignored.");
        }
        if (size.isGiven()) {
            return size.bytes();
        }
        return smallestShare;
    }

    private static void requireAgreement(String firstCard, String card, int pe) {
        Map<String, String> first = values(firstCard);
        Map<String, String> other = values(card);
        TreeSet<String> names = new TreeSet<>(first.keySet());
        names.addAll(other.keySet());
        for (String name : names) {
            String expected = first.getOrDefault(name, "the default");
            String found = other.getOrDefault(name, "the default");
            if (!expected.equals(found)) {
                throw Fault.badInput("The PEs disagree on the setting " + name + ": PE 0 has " + expected + " and PE "
                        + pe + " has " + found + ". Give all PEs one value; check the JSHMEM_ variables and"
                        + " ~/.jshmem/mca-params.conf on each host.");
            }
        }
    }

    private static Map<String, String> values(String card) {
        Map<String, String> values = new HashMap<>();
        String[] lines = card.split("\n");
        for (int i = 1; i < lines.length; i++) {
            String[] parts = lines[i].split("=", 2);
            values.put(parts[0], "'" + parts[1] + "'");
        }
        return values;
    }
}
