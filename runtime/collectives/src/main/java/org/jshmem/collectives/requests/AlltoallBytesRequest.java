package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.rules.CollectiveKind;

/** An all-to-all of the arrays' lengths, and then a pairwise exchange of those that are not empty. */
public final class AlltoallBytesRequest extends BytesRequest {
    private final byte[][] blocks;

    /** The arrays that arrive replace those in {@code blocks}. */
    public AlltoallBytesRequest(GroupResources resources, byte[][] blocks) {
        super(resources);
        this.blocks = blocks;
    }

    @Override
    public void run(CallSignature s) {
        int[] lengths = exchangeLengths();
        RankGroup pes = views.all();
        byte[][] outgoing = blocks.clone();
        for (int distance = 1; distance < size; distance++) {
            int to = pes.after(distance);
            int from = pes.after(-distance);
            blocks[from] = lengths[from] == 0 ? NO_BYTES : new byte[lengths[from]];
            transfer(to, outgoing[to], from, blocks[from]);
            outgoing[to] = NO_BYTES;
        }
    }

    private int[] exchangeLengths() {
        long bytes = (long) size * Integer.BYTES;
        long source = scratch.staging(2 * bytes);
        for (int pe = 0; pe < size; pe++) {
            heap.set(JAVA_INT, source + (long) pe * Integer.BYTES, blocks[pe].length);
        }
        reduction.select(ElementType.INT, ReduceOperator.SUM);
        arguments.set(source + bytes, source, Integer.BYTES, 0, false);
        runAlgorithm(CollectiveKind.ALLTOALL, Integer.BYTES);
        return heap.asSlice(source + bytes, bytes).toArray(JAVA_INT);
    }
}
