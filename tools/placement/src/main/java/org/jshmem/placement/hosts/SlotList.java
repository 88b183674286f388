package org.jshmem.placement.hosts;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jshmem.mca.text.TextFile;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.Topology;
import org.jshmem.topology.TopologyLevel;
import org.jshmem.topology.TopologyPart;

/**
 * The CPUs of a rankfile's line: {@code 1-2} (cores), {@code 1:0-2} (a socket's cores), {@code 1:0:1} (a core's
 * thread), {@code 1:*} or {@code S1} (a whole socket), or several of these joined by {@code ;}.
 */
public final class SlotList {
    private static final List<TopologyLevel> PATH =
            List.of(TopologyLevel.PACKAGE, TopologyLevel.CORE, TopologyLevel.HWTHREAD);
    private static final Pattern SOCKET_MARK = Pattern.compile("^[sS]");
    private static final Pattern CORE_MARK = Pattern.compile("^[cC]");

    /**
     * Numbers for each step down the tree; an empty set stands for {@code *}.
     *
     * @param hostWide whether the one step counts the host's CPUs rather than its sockets
     */
    private record SlotListItem(boolean hostWide, List<CpuSet> steps) {}

    /** Kept as text, which is far smaller: the set for "65535" takes 8 KiB. */
    private final String text;

    private final InputLocation origin;

    private SlotList(String text, InputLocation origin) {
        this.text = text;
        this.origin = origin;
    }

    static SlotList parse(String text, InputLocation origin) {
        SlotList list = new SlotList(text, origin);
        for (String item : text.split(";", -1)) {
            var _ = list.item(item);
        }
        return list;
    }

    private SlotListItem item(String item) {
        String[] fields = item.split(":", -1);
        List<CpuSet> steps = new ArrayList<>();
        for (String field : fields) {
            String numbers = (steps.isEmpty() ? SOCKET_MARK : CORE_MARK)
                    .matcher(field.strip())
                    .replaceFirst("");
            steps.add(step(numbers)
                    .filter(_ -> fields.length <= PATH.size())
                    .orElseThrow(() -> origin.fault("cannot read the CPU list '" + TextFile.excerpt(text)
                            + "'. Write cores as 0-2,5, or a socket and its cores as 1:0-2 or 1:*.")));
        }
        return new SlotListItem(
                fields.length == 1 && !SOCKET_MARK.matcher(item.strip()).find(), steps);
    }

    /**
     * The CPUs that this list means on one host.
     *
     * @param unit what a plain number counts: cores or hardware threads
     * @param physical whether numbers are the operating system's, a plain one then naming the unit that holds that CPU
     */
    public CpuSet resolve(JobHost host, Topology topology, TopologyLevel unit, boolean physical) {
        CpuSet all = CpuSet.EMPTY;
        for (String written : text.split(";", -1)) {
            SlotListItem item = item(written);
            List<CpuSet> chosen = List.of(topology.cpus());
            for (int depth = 0; depth < item.steps.size(); depth++) {
                TopologyLevel level = !item.hostWide ? PATH.get(depth) : physical ? TopologyLevel.HWTHREAD : unit;
                String place = (depth == 0 ? "" : "that " + PATH.get(depth - 1) + " of ") + host.label();
                List<CpuSet> next = new ArrayList<>();
                for (CpuSet outer : chosen) {
                    next.addAll(pick(topology.parts(level, outer), item.steps.get(depth), physical, place));
                }
                chosen = next;
            }
            CpuSet cpus = chosen.stream().reduce(CpuSet.EMPTY, CpuSet::or);
            for (TopologyPart part : topology.parts(item.hostWide ? unit : TopologyLevel.HWTHREAD, cpus)) {
                all = all.or(part.cpus());
            }
        }
        return all;
    }

    private List<CpuSet> pick(List<TopologyPart> parts, CpuSet numbers, boolean physical, String place) {
        int[] labels = IntStream.range(0, parts.size())
                .map(i -> physical && parts.get(i).id() >= 0 ? parts.get(i).id() : i)
                .toArray();
        CpuSet missing = numbers.minus(CpuSet.of(labels));
        if (!missing.isEmpty()) {
            throw origin.fault(place + " has no " + parts.getFirst().level() + " " + missing.lowest() + ". Choose from "
                    + CpuSet.of(labels) + "; 'jshmem topo' shows them.");
        }
        return IntStream.range(0, parts.size())
                .filter(i -> numbers.isEmpty() || numbers.contains(labels[i]))
                .mapToObj(i -> parts.get(i).cpus())
                .toList();
    }

    private static Optional<CpuSet> step(String numbers) {
        try {
            return numbers.equals("*")
                    ? Optional.of(CpuSet.EMPTY)
                    : Optional.of(CpuSet.parse(numbers)).filter(set -> !set.isEmpty());
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
