package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each block goes round the ring twice: first gathering every PE's data, then bringing the result. */
final class RingAllreduce implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        allreduce(views.all(), r, r.source);
    }

    static void allreduce(RankGroup pes, AlgorithmArguments r, long source) {
        if (pes.size() == 1) {
            pes.copy(r.dest, source, r.bytes);
            return;
        }
        long step = r.segment(pes, ScratchSpace.LIMIT) * pes.size();
        for (long done = 0; done < r.bytes; done += step) {
            BufferBlocks blocks = r.blocks.split(Math.min(step, r.bytes - done), pes);
            for (int hop = 1; hop < pes.size(); hop++) {
                int out = pes.after(-hop);
                int in = pes.after(-hop - 1);
                long partial = (hop == 1 ? source : r.dest) + done + blocks.start(out);
                long at = done + blocks.start(in);
                // Landing in dest keeps a third buffer out of the cache.
                long landing = source == r.dest ? pes.landing(blocks.bytes(in)) : r.dest + at;
                RingSteps.passAndCombine(
                        pes, partial, blocks.bytes(out), landing, r.dest + at, source + at, blocks.bytes(in));
            }
            RingSteps.allgather(pes, r.dest + done, blocks);
        }
    }
}
