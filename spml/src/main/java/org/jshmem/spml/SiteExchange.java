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
import org.jshmem.topology.PeSite;

/**
 * A job's first exchange: where each PE runs, and whether all agree on the settings that must be the same.
 *
 * @param sites by rank
 */
record SiteExchange(PeSite own, List<PeSite> sites) {
    static SiteExchange take(Job job, Settings settings, PeSite site) {
        StringBuilder card = new StringBuilder(site.encode());
        settings.uniformValues()
                .forEach((name, value) ->
                        card.append('\n').append(name).append('=').append(value.replace('\n', ' ')));
        List<String> cards = job.exchange(card.toString());
        // PEs of one host often send the same card, and then share one PeSite.
        Map<String, PeSite> decoded = new HashMap<>();
        List<PeSite> sites = new ArrayList<>();
        for (String other : cards) {
            if (!decoded.containsKey(other)) {
                decoded.put(other, PeSite.decode(other.split("\n", 2)[0]));
                requireAgreement(cards.getFirst(), other, sites.size());
            }
            sites.add(decoded.get(other));
        }
        return new SiteExchange(site, List.copyOf(sites));
    }

    int pesOnHost() {
        return (int) sites.stream().filter(own::sameKernel).count();
    }

    /** Whether more PEs may run on this PE's CPUs than there are CPUs. */
    boolean crowded() {
        return sites.stream().filter(own::sharesCpusWith).count() > own.cpuCount();
    }

    /** The limit of the symmetric heap: as set, or else the smallest of the PEs' shares of their hosts. */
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
        Map<String, Integer> pesByKernel = new HashMap<>();
        sites.forEach(site -> pesByKernel.merge(site.kernel(), 1, Integer::sum));
        long smallest = Long.MAX_VALUE;
        for (PeSite site : sites) {
            smallest = Math.min(smallest, site.memoryBytes() / pesByKernel.getOrDefault(site.kernel(), 1));
        }
        return smallest;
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
