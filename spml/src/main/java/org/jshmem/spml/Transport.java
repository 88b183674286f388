package org.jshmem.spml;

import java.util.Optional;
import org.jshmem.memheap.HeapMapping;

/** One PE's open instance of a transport. Calls come in the order of this file. */
public interface Transport {
    /** What peers need to reach this PE. Not empty. */
    String card();

    /**
     * Prepares to reach a peer. Returns nothing if it can, and otherwise the reason why it cannot. This transport is
     * chosen for the peer only if the peer can reach this PE with it too.
     */
    Optional<String> tryReach(int pe, String card);

    /** Called if this transport has won any peer. It serves peers' requests from here on. */
    default void start() {}

    /** A peer's heap, if it is mapped into this JVM. */
    default Optional<HeapMapping> mapping(int pe) {
        return Optional.empty();
    }

    Endpoint endpoint(TrafficClass traffic);

    /** This PE has left the job's last barrier, so a peer that goes away has not failed. */
    default void expectClose() {}

    /** Stops all I/O. It is called before the heap is unmapped, and may come at any point after a failure. */
    void close();
}
