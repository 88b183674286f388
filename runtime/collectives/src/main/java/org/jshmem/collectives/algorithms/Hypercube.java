package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/**
 * A hypercube over any number of PEs. Where they outnumber its corners, the first ranks form pairs, and the even one of
 * each sits out while the odd one acts for both. So each corner stands for a run of ranks, and of blocks.
 */
final class Hypercube {
    private Hypercube() {}

    static int corners(RankGroup pes) {
        return Integer.highestOneBit(pes.size());
    }

    static boolean sitsOut(RankGroup pes) {
        return paired(pes, pes.rank()) && pes.rank() % 2 == 0;
    }

    /** Whether this PE acts for the rank before it too. */
    static boolean standsIn(RankGroup pes) {
        return paired(pes, pes.rank()) && pes.rank() % 2 == 1;
    }

    /** The corner that stands for a rank. */
    static int corner(RankGroup pes, int rank) {
        return paired(pes, rank) ? rank / 2 : rank - pairs(pes);
    }

    /** The first rank that a corner stands for. */
    static int first(RankGroup pes, int corner) {
        return corner + Math.min(corner, pairs(pes));
    }

    /** The rank that acts at a corner. */
    static int rank(RankGroup pes, int corner) {
        return first(pes, corner + 1) - 1;
    }

    /** Where the blocks start of the aligned group of {@code span} corners that a corner is in. */
    static long start(RankGroup pes, BufferBlocks blocks, int corner, int span) {
        return blocks.start(first(pes, corner & -span));
    }

    /** How long they are. */
    static long bytes(RankGroup pes, BufferBlocks blocks, int corner, int span) {
        return blocks.bytes(first(pes, corner & -span), first(pes, (corner & -span) + span));
    }

    /**
     * Recursive halving: leaves each corner with the reduction of its blocks, at their place in {@code into}. The blocks
     * together are at most {@link ScratchSpace#LIMIT} long.
     */
    static void reduceScatter(RankGroup pes, long into, long source, BufferBlocks blocks) {
        long total = blocks.start(pes.size());
        if (sitsOut(pes)) {
            pes.send(pes.rank() + 1, source, total);
            return;
        }
        long partial = source;
        if (standsIn(pes)) {
            pes.receiveCombined(pes.rank() - 1, into, source, total);
            partial = into;
        }
        int corner = corner(pes, pes.rank());
        for (int span = corners(pes) / 2; span > 0; span /= 2) {
            int peer = rank(pes, corner ^ span);
            long kept = start(pes, blocks, corner, span);
            long length = bytes(pes, blocks, corner, span);
            pes.postOperand(peer, length);
            pes.send(peer, partial + start(pes, blocks, corner ^ span, span), bytes(pes, blocks, corner ^ span, span));
            pes.combine(into + kept, partial + kept, pes.awaitOperand(peer), length);
            partial = into;
        }
        // A lone PE has combined nothing.
        pes.copy(into, partial, total);
    }

    /** Recursive doubling: from each corner having its blocks, to every PE having all. */
    static void allgather(RankGroup pes, long buffer, BufferBlocks blocks) {
        long total = blocks.start(pes.size());
        if (sitsOut(pes)) {
            pes.receive(pes.rank() + 1, buffer, total);
            return;
        }
        int corner = corner(pes, pes.rank());
        for (int span = 1; span < corners(pes); span *= 2) {
            int peer = rank(pes, corner ^ span);
            pes.post(peer, buffer + start(pes, blocks, corner ^ span, span), bytes(pes, blocks, corner ^ span, span));
            pes.send(peer, buffer + start(pes, blocks, corner, span), bytes(pes, blocks, corner, span));
            pes.complete(peer);
        }
        if (standsIn(pes)) {
            pes.send(pes.rank() - 1, buffer, total);
        }
    }

    private static int pairs(RankGroup pes) {
        return pes.size() - corners(pes);
    }

    private static boolean paired(RankGroup pes, int rank) {
        return rank < 2 * pairs(pes);
    }
}
