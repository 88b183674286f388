package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.RankGroup;

/** The arguments of a group's current collective, in bytes. One object serves all its calls. */
public final class AlgorithmArguments {
    long dest;
    long source;

    /** One PE's block, or the whole buffer where there are no blocks. */
    long bytes;

    int root;
    AlgorithmTuning tuning = AlgorithmTuning.NONE;

    /** Whether a scan leaves out the PE's own elements. */
    boolean exclusive;

    /** An allgather's dest. Other algorithms may use it as they like. */
    final BufferBlocks blocks = new BufferBlocks();

    /** The same bytes, packed host by host. */
    final BufferBlocks hostBlocks = new BufferBlocks();

    public AlgorithmArguments() {}

    public void set(long dest, long source, long bytes, int root, boolean exclusive) {
        this.dest = dest;
        this.source = source;
        this.bytes = bytes;
        this.root = root;
        this.exclusive = exclusive;
    }

    public void tune(AlgorithmTuning tuning) {
        this.tuning = tuning;
    }

    public BufferBlocks blocks() {
        return blocks;
    }

    /** The length of a segment: whole elements, and no more than the rule or the given limit allows. */
    long segment(RankGroup pes, long limit) {
        long asked = tuning.segmentBytes();
        return asked == 0 ? limit : Math.min(limit, Math.max(pes.width(), asked & -pes.width()));
    }
}
