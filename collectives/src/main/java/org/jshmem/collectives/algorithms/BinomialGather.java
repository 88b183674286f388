package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Each PE packs the blocks of its subtree, and sends them to its parent. */
final class BinomialGather implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        int node = pes.after(-r.root);
        int subtree = Tree.subtreeEnd(node, pes.size(), 2) - node;
        int children = Tree.KNOMIAL.children(node, pes.size(), 2);
        long step = r.segment(pes, Scratch.share(pes.size()));
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long packed = children == 0 ? r.source + done : pes.work(subtree * length);
            pes.copy(packed, r.source + done, length);
            for (int i = 0; i < children; i++) {
                int child = Tree.KNOMIAL.child(node, i, 2);
                long bytes = (Tree.subtreeEnd(child, pes.size(), 2) - child) * length;
                pes.receive(pes.wrap(r.root + child), packed + (child - node) * length, bytes);
            }
            if (node > 0) {
                pes.send(pes.wrap(r.root + Tree.KNOMIAL.parent(node, 2)), packed, subtree * length);
                continue;
            }
            for (int i = 0; i < subtree; i++) {
                pes.copy(r.dest + pes.after(i) * r.bytes + done, packed + i * length, length);
            }
        }
    }
}
