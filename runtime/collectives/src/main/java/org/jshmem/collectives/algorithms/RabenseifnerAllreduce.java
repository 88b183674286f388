package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Recursive halving leaves each PE with a piece of the result, and recursive doubling gives each the rest. */
final class RabenseifnerAllreduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        long step = r.segment(pes, ScratchSpace.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            BufferBlocks blocks = r.blocks.split(Math.min(step, r.bytes - done), pes);
            Hypercube.reduceScatter(pes, r.dest + done, r.source + done, blocks);
            Hypercube.allgather(pes, r.dest + done, blocks);
        }
    }
}
