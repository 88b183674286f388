package org.jshmem;

import org.jshmem.collectives.Call;
import org.jshmem.collectives.Group;
import org.jshmem.spml.Spml;

/** Where the API reports its collectives and waits. */
final class Observer {
    /** A wait that is not a collective. Quiets are seen by the endpoints. */
    enum Wait {
        UNTIL,
        LOCK
    }

    Observer(Spml spml) {}

    /** What the matching end call takes as {@code start}. */
    long begin() {
        return 0;
    }

    /**
     * A collective has returned.
     *
     * @param bytes the call's count times the element size
     * @param root a rank in the group, or -1
     */
    void collective(long start, Call call, Group group, long bytes, int root) {}

    void waited(long start, Wait kind) {}
}
