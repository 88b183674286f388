package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;

/** The root scatters the buffer down a binomial tree, and the PEs then gather the pieces from each other. */
final class ScatterAllgatherBroadcast implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        Blocks blocks = r.blocks.split(r.bytes, pes);
        int node = pes.after(-r.root);
        if (node == 0) {
            pes.copy(r.dest, r.source, r.bytes);
        } else {
            int parent = pes.wrap(r.root + Tree.KNOMIAL.parent(node, 2));
            pes.receive(parent, r.dest + blocks.start(node), blocks.bytes(node, Tree.subtreeEnd(node, pes.size(), 2)));
        }
        for (int i = Tree.KNOMIAL.children(node, pes.size(), 2) - 1; i >= 0; i--) {
            int child = Tree.KNOMIAL.child(node, i, 2);
            long bytes = blocks.bytes(child, Tree.subtreeEnd(child, pes.size(), 2));
            pes.send(pes.wrap(r.root + child), r.dest + blocks.start(child), bytes);
        }
        Ring.allgatherDoubling(pes, r.dest, blocks, node);
    }
}
