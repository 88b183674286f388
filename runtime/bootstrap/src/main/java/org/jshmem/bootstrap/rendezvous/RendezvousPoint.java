package org.jshmem.bootstrap.rendezvous;

import java.io.IOException;
import org.jshmem.bootstrap.hub.HubAdmission;
import org.jshmem.bootstrap.hub.HubContact;

/** Where PE 0 makes its hub known to the other PEs of a rendezvous. */
sealed interface RendezvousPoint permits RendezvousAddress, RendezvousFolder {
    /** PE 0's part: starts the hub and joins it. */
    HubAdmission host();

    /** The others' part: the way to the hub as of now, which may be an earlier job's. */
    HubContact find() throws IOException;

    /** What to check when PE 0 is not found. */
    String advice();
}
