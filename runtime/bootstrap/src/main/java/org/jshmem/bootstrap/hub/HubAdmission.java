package org.jshmem.bootstrap.hub;

import org.jshmem.mca.Settings;
import org.jshmem.net.JobNetwork;
import org.jspecify.annotations.Nullable;

/**
 * A process's connection to the job that it has joined.
 *
 * @param launched whether the hub is in a launcher rather than in PE 0
 * @param hub the hub, if it is in this process
 */
public record HubAdmission(
        HubClient client, boolean launched, @Nullable Hub hub) {
    /** PE 0 under an outside starter: starts the hub, and joins it like any other PE. */
    public static HubAdmission startingHub(Settings settings, int size, HubListener listener) {
        Hub hub = Hub.startInPeZero(settings, size, listener);
        try {
            return new HubAdmission(
                    HubClient.open(settings, 0, size, listener.localContact(), "its own hub"), false, hub);
        } catch (RuntimeException e) {
            hub.close();
            throw e;
        }
    }

    /** Any other PE under an outside starter. */
    public static HubAdmission toOthersHub(HubClient client) {
        return new HubAdmission(client, false, null);
    }

    /** The only PE of its job. */
    public static HubAdmission forOnlyPe(Settings settings) {
        return startingHub(settings, 1, HubListener.on(JobNetwork.of(settings, true)));
    }
}
