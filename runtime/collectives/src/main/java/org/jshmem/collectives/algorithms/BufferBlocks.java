package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.RankGroup;

/** A buffer cut into one block per PE. */
public final class BufferBlocks {
    private static final long[] NO_TABLE = {};

    private long[] table = NO_TABLE;
    private boolean listed;
    private long each;
    private int longer;
    private int width;

    BufferBlocks() {}

    /** Blocks of one length. */
    public BufferBlocks even(long bytes) {
        listed = false;
        each = bytes;
        longer = 0;
        return this;
    }

    /** Blocks that differ by at most one element. */
    BufferBlocks split(long bytes, RankGroup pes) {
        width = pes.width();
        long count = bytes / width;
        even(count / pes.size() * width);
        longer = (int) (count % pes.size());
        return this;
    }

    /** Blocks of any lengths: the caller fills in where each starts, and last where they end. */
    public long[] list(int count) {
        if (table.length <= count) {
            table = new long[count + 1];
        }
        listed = true;
        return table;
    }

    long start(int block) {
        return listed ? table[block] : block * each + (long) Math.min(block, longer) * width;
    }

    long bytes(int block) {
        return bytes(block, block + 1);
    }

    /** The length of the blocks from {@code first} up to {@code end}. */
    long bytes(int first, int end) {
        return start(end) - start(first);
    }
}
