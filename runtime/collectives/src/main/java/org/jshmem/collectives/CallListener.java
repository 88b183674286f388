package org.jshmem.collectives;

import org.jspecify.annotations.Nullable;

/** Is told of each call that the program makes on one group. */
public interface CallListener {
    /**
     * Returns what to close when the call ends, or null if it is of no interest.
     *
     * @param bytes what goes to or comes from each other member
     * @param root a rank in the group, or -1
     */
    @Nullable
    CallScope begin(CollectiveCall call, long bytes, int root);

    /** The same for a {@link NamedCall}. It includes the PE's own work, so only its steps count as waiting. */
    default @Nullable CallScope beginNamed(String name) {
        return null;
    }

    /** The same for one step of a {@link NamedCall}. */
    default @Nullable CallScope beginStep(CollectiveCall call, long bytes, int root) {
        return null;
    }

    /** The same for a part of a compound call in which the PE waits. The rest of that call is its own work. */
    default @Nullable CallScope beginInnerStep() {
        return null;
    }

    /** The same for the wait of a {@link NeighbourCall}. */
    default @Nullable CallScope beginHaloWait() {
        return null;
    }

    /** Hears that a call has sent one message to each of its neighbours. */
    default void sentHalos(NeighbourCall call) {}
}
