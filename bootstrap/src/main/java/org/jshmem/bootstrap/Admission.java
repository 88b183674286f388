package org.jshmem.bootstrap;

import org.jshmem.mca.Settings;
import org.jspecify.annotations.Nullable;

/**
 * A process's seat in a job.
 *
 * @param launched whether the hub is in a launcher rather than in PE 0
 * @param hub the hub, if it is in this process
 */
record Admission(HubLink link, boolean launched, @Nullable Hub hub) {
    /** PE 0 under an outside starter: starts the hub, and joins it like any other PE. */
    static Admission host(Settings settings, int size, Listening listening) {
        Hub hub = Hub.host(settings, size, listening);
        try {
            return new Admission(HubLink.open(settings, 0, size, listening.localContact(), "its own hub"), false, hub);
        } catch (RuntimeException e) {
            hub.close();
            throw e;
        }
    }

    /** Any other PE under an outside starter. */
    static Admission guest(HubLink link) {
        return new Admission(link, false, null);
    }

    /** The only PE of its job. */
    static Admission alone(Settings settings) {
        return host(settings, 1, Listening.on(Network.of(settings, true)));
    }
}
