package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;

/** One way to do one collective. It keeps no state. */
public interface Algorithm {
    /** Does this PE's part. A barrier ignores the request; any other algorithm is asked for at least one element. */
    void run(GroupViews views, AlgorithmArguments request);
}
