package org.jshmem.monitoring.profile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that one PE counted.
 *
 * @param hosts every PE's host, by rank
 * @param transports what reached each PE from this one, by rank
 * @param finished false if the job ended early
 * @param earlyEnd null if the job finished, or if the PE could not tell where it stood, as none of release 1.0.0 can
 * @param phases in the order of their first use
 */
public record Profile(
        FileOrigin origin,
        List<String> hosts,
        List<String> transports,
        RunConditions conditions,
        boolean finished,
        @Nullable EarlyEnd earlyEnd,
        List<PhaseProfile> phases) {
    /** All phases together. */
    public PhaseProfile total() {
        return PhaseProfile.sum("", phases);
    }

    /** One phase, which is empty if this PE never entered it. */
    public PhaseProfile phase(String name) {
        return PhaseProfile.sum(
                name, phases.stream().filter(phase -> phase.name().equals(name)).toList());
    }
}
