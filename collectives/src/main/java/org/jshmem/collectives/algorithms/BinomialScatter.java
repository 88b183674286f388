package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Each PE gets the blocks of its subtree from its parent, and passes on those of its children. */
final class BinomialScatter implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        int node = pes.after(-r.root);
        int subtree = Tree.subtreeEnd(node, pes.size(), 2) - node;
        int children = Tree.KNOMIAL.children(node, pes.size(), 2);
        long step = r.segment(pes, Scratch.share(pes.size()));
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long packed = children == 0 ? r.dest + done : pes.work(subtree * length);
            if (node > 0) {
                pes.receive(pes.wrap(r.root + Tree.KNOMIAL.parent(node, 2)), packed, subtree * length);
            } else {
                for (int i = 0; i < subtree; i++) {
                    pes.copy(packed + i * length, r.source + pes.after(i) * r.bytes + done, length);
                }
            }
            for (int i = children - 1; i >= 0; i--) {
                int child = Tree.KNOMIAL.child(node, i, 2);
                long bytes = (Tree.subtreeEnd(child, pes.size(), 2) - child) * length;
                pes.send(pes.wrap(r.root + child), packed + (child - node) * length, bytes);
            }
            pes.copy(r.dest + done, packed, length);
        }
    }
}
