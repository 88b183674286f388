package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.RankGroup;

/** Steps round the circle of PEs. */
final class RingSteps {
    private RingSteps() {}

    /** From each PE having the block of its rank, to each having all, in size - 1 steps between neighbours. */
    static void allgather(RankGroup pes, long buffer, BufferBlocks blocks) {
        for (int step = 0; step < pes.size() - 1; step++) {
            int out = pes.after(-step);
            int in = pes.after(-step - 1);
            pes.post(pes.after(-1), buffer + blocks.start(in), blocks.bytes(in));
            pes.send(pes.after(1), buffer + blocks.start(out), blocks.bytes(out));
            pes.complete(pes.after(-1));
        }
    }

    /** The same in steps that double, after Bruck, where this PE has block {@code own} and the next PE the next. */
    static void allgatherDoubling(RankGroup pes, long buffer, BufferBlocks blocks, int own) {
        int size = pes.size();
        for (int distance = 1; distance < size; distance *= 2) {
            int count = Math.min(distance, size - distance);
            int to = pes.after(-distance);
            int from = pes.after(distance);
            int in = pes.wrap(own + distance);
            // A run of blocks that wraps round goes as two messages, which saves rotating the buffer afterwards.
            pes.post(from, buffer + blocks.start(in), blocks.bytes(in, Math.min(size, in + count)));
            pes.send(to, buffer + blocks.start(own), blocks.bytes(own, Math.min(size, own + count)));
            pes.complete(from);
            long wrappedOut = blocks.start(Math.max(0, own + count - size));
            pes.exchange(to, buffer, wrappedOut, from, buffer, blocks.start(Math.max(0, in + count - size)));
        }
    }

    /**
     * One step of a reduction: sends to the next PE, and sets {@code into} to {@code with op} what the last one sent.
     * That arrives at {@code landing}, which is scratch space, or {@code into} if nothing there is still needed.
     */
    static void passAndCombine(
            RankGroup pes, long at, long bytesOut, long landing, long into, long with, long bytesIn) {
        // Smaller pieces, each combined while the next travels, were slower: each takes a round trip of its own.
        pes.post(pes.after(-1), landing, bytesIn);
        pes.send(pes.after(1), at, bytesOut);
        pes.combine(into, with, pes.awaitOperand(pes.after(-1)), bytesIn);
    }
}
