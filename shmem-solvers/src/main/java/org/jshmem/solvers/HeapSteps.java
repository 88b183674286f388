package org.jshmem.solvers;

import java.io.IOException;
import org.jshmem.internal.CompoundCall.LocalWork;

/** Steps of a collective call that may use up a PE's Java heap. */
final class HeapSteps {
    static final String ADVICE = "Use more hosts, or give each PE a larger heap, as in jshmem run -J-Xmx8g.";

    private HeapSteps() {}

    /** The same work, which says what to do if the heap is full. It first makes room for the vote on that failure. */
    static LocalWork explained(LocalWork work, Runnable makeRoom) {
        return () -> {
            try {
                work.run();
            } catch (OutOfMemoryError e) {
                makeRoom.run();
                throw new IOException("its Java heap has no room for its part. " + ADVICE, e);
            }
        };
    }
}
