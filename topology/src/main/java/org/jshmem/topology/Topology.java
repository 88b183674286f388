package org.jshmem.topology;

import java.util.List;

/** One machine, as far as this process may use it. */
public record Topology(CpuSet cpus) {
    public static Topology discover() {
        return new Topology(CpuSet.first(Runtime.getRuntime().availableProcessors()));
    }

    public List<CpuSet> parts() {
        return cpus.stream().mapToObj(CpuSet::of).toList();
    }

    /** One line of text. */
    public String encode() {
        return cpus.toString();
    }

    public static Topology decode(String text) {
        return new Topology(CpuSet.parse(text));
    }
}
