package org.jshmem.launcher.remote;

import org.jshmem.memheap.ProcessLimits;
import org.jshmem.topology.Topology;

/** What a helper first tells of its host. On the wire it is four limits and the topology, with spaces between. */
record HelperGreeting(Topology topology, ProcessLimits limits) {
    private static final int FIELDS = 5;

    String encode() {
        return limits.addressSpace() + " " + limits.data() + " " + limits.fileSize() + " " + limits.threads() + " "
                + topology.encode();
    }

    /** Throws IllegalArgumentException when it is garbled. */
    static HelperGreeting decode(String text) {
        String[] fields = text.split(" ", FIELDS);
        if (fields.length < FIELDS) {
            throw new IllegalArgumentException("its helper's first message is cut short");
        }
        return new HelperGreeting(
                Topology.decode(fields[4]),
                new ProcessLimits(
                        Long.parseLong(fields[0]),
                        Long.parseLong(fields[1]),
                        Long.parseLong(fields[2]),
                        Long.parseLong(fields[3])));
    }
}
