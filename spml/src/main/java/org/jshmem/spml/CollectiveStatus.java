package org.jshmem.spml;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a stall report learns about a PE's collectives. Neither method sends anything, or waits. */
public interface CollectiveStatus {
    /** A call that waits: its description completes "PE 3 waits for ...". */
    record StalledCall(String description, long waitedNanos) {}

    /** The collective call that the current thread is in, if any. */
    @Nullable
    StalledCall currentCall();

    /** How many calls this PE has entered on each of its teams, by the team's id. */
    Map<Long, Integer> callsEntered();
}
