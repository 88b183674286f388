package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Crew;

/** Each PE reduces a slice of all sources straight into the root's dest. */
final class SharedReduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Slices.reduce(crew.host(), r.dest, r.source, r.bytes, r.root, r.root + 1);
    }
}
