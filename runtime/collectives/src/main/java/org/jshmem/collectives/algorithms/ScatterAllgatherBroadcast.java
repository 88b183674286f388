package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;

/** The root scatters the buffer down a binomial tree, and the PEs then gather the pieces from each other. */
final class ScatterAllgatherBroadcast implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        BufferBlocks blocks = r.blocks.split(r.bytes, pes);
        int node = pes.after(-r.root);
        if (node == 0) {
            pes.copy(r.dest, r.source, r.bytes);
        } else {
            int parent = pes.wrap(r.root + TreeShape.KNOMIAL.parent(node, 2));
            pes.receive(
                    parent, r.dest + blocks.start(node), blocks.bytes(node, TreeShape.subtreeEnd(node, pes.size(), 2)));
        }
        for (int i = TreeShape.KNOMIAL.children(node, pes.size(), 2) - 1; i >= 0; i--) {
            int child = TreeShape.KNOMIAL.child(node, i, 2);
            long bytes = blocks.bytes(child, TreeShape.subtreeEnd(child, pes.size(), 2));
            pes.send(pes.wrap(r.root + child), r.dest + blocks.start(child), bytes);
        }
        RingSteps.allgatherDoubling(pes, r.dest, blocks, node);
    }
}
