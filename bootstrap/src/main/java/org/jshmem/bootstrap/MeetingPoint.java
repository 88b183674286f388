package org.jshmem.bootstrap;

import java.io.IOException;

/** Where PE 0 makes its hub known to the other PEs of a rendezvous. */
sealed interface MeetingPoint permits MeetingAddress, MeetingFolder {
    /** PE 0's part: starts the hub and joins it. */
    Admission host();

    /** The others' part: the way to the hub as of now, which may be an earlier job's. */
    Contact find() throws IOException;

    /** What to check when PE 0 is not found. */
    String advice();
}
