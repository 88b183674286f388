package org.jshmem.monitoring.profile;

import java.util.List;

/**
 * All that one PE counted.
 *
 * @param hosts every PE's host, by rank
 * @param transports what reached each PE from this one, by rank
 * @param finished false if the job ended early
 * @param phases in the order of their first use
 */
public record Profile(
        Origin origin, List<String> hosts, List<String> transports, boolean finished, List<Phase> phases) {
    /** All phases together. */
    public Phase total() {
        return Phase.sum("", phases);
    }

    /** One phase, which is empty if this PE never entered it. */
    public Phase phase(String name) {
        return Phase.sum(
                name, phases.stream().filter(phase -> phase.name().equals(name)).toList());
    }
}
