package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Sends a buffer down a tree, or reduces one up it, segment by segment. Node 0 of the tree is the root. */
final class TreeSteps {
    private TreeSteps() {}

    static void broadcast(RankGroup pes, AlgorithmArguments r, TreeShape tree, int degree) {
        broadcast(pes, tree, degree, r.dest, r.source, r.bytes, r.root, r.segment(pes, r.bytes));
    }

    static void broadcast(
            RankGroup pes, TreeShape tree, int degree, long dest, long source, long bytes, int root, long step) {
        int node = pes.after(-root);
        int parent = node == 0 ? root : pes.wrap(root + tree.parent(node, degree));
        int children = tree.children(node, pes.size(), degree);
        if (node > 0) {
            pes.post(parent, dest, Math.min(step, bytes));
        }
        for (long done = 0; done < bytes; done += step) {
            long length = Math.min(step, bytes - done);
            if (node > 0) {
                pes.complete(parent);
                // The next segment arrives while this one is passed on.
                pes.post(parent, dest + done + length, Math.min(step, bytes - done - length));
            }
            for (int i = children - 1; i >= 0; i--) {
                pes.send(pes.wrap(root + tree.child(node, i, degree)), (node == 0 ? source : dest) + done, length);
            }
        }
        if (node == 0) {
            pes.copy(dest, source, bytes);
        }
    }

    static void reduce(RankGroup pes, AlgorithmArguments r, TreeShape tree, int degree) {
        reduce(pes, tree, degree, r.dest, r.source, r.bytes, r.root, r.segment(pes, ScratchSpace.LIMIT));
    }

    static void reduce(
            RankGroup pes, TreeShape tree, int degree, long dest, long source, long bytes, int root, long step) {
        int node = pes.after(-root);
        int children = tree.children(node, pes.size(), degree);
        for (long done = 0; done < bytes; done += step) {
            long length = Math.min(step, bytes - done);
            long partial = source + done;
            for (int i = 0; i < children; i++) {
                long into = node == 0 ? dest + done : pes.work(length);
                pes.receiveCombined(pes.wrap(root + tree.child(node, i, degree)), into, partial, length);
                partial = into;
            }
            if (node == 0) {
                pes.copy(dest + done, partial, length);
            } else {
                pes.send(pes.wrap(root + tree.parent(node, degree)), partial, length);
            }
        }
    }
}
