package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** One way to do one collective. It keeps no state. */
public interface Algorithm {
    /** Does this PE's part. A barrier ignores the request; any other algorithm is asked for at least one element. */
    void run(Crew crew, Request request);
}
