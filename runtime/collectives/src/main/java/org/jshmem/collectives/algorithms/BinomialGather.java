package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each PE packs the blocks of its subtree, and sends them to its parent. */
final class BinomialGather implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        int node = pes.after(-r.root);
        int subtree = TreeShape.subtreeEnd(node, pes.size(), 2) - node;
        int children = TreeShape.KNOMIAL.children(node, pes.size(), 2);
        long step = r.segment(pes, ScratchSpace.share(pes.size()));
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long packed = children == 0 ? r.source + done : pes.work(subtree * length);
            pes.copy(packed, r.source + done, length);
            for (int i = 0; i < children; i++) {
                int child = TreeShape.KNOMIAL.child(node, i, 2);
                long bytes = (TreeShape.subtreeEnd(child, pes.size(), 2) - child) * length;
                pes.receive(pes.wrap(r.root + child), packed + (child - node) * length, bytes);
            }
            if (node > 0) {
                pes.send(pes.wrap(r.root + TreeShape.KNOMIAL.parent(node, 2)), packed, subtree * length);
                continue;
            }
            for (int i = 0; i < subtree; i++) {
                pes.copy(r.dest + pes.after(i) * r.bytes + done, packed + i * length, length);
            }
        }
    }
}
