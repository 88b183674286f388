package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Recursive halving leaves each PE with a piece of the result, and recursive doubling gives each the rest. */
final class RabenseifnerAllreduce implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        long step = r.segment(pes, Scratch.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            Blocks blocks = r.blocks.split(Math.min(step, r.bytes - done), pes);
            Cube.reduceScatter(pes, r.dest + done, r.source + done, blocks);
            Cube.allgather(pes, r.dest + done, blocks);
        }
    }
}
