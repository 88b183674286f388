package org.jshmem.runtime;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.memheap.HeapRegion;

/**
 * A team's freed blocks that a buffer view may still address. A view cannot be closed, so a block's place is reused only
 * once the collector has found all its views unreachable, on every member. All members hold the same list, and
 * {@link #add} and {@link #sweep} are collective.
 */
final class ViewedFreeBlocks {
    /** A sweep runs the collector, so it waits until it could gain this much. */
    private static final long MIN_SWEEP_BYTES = 64 << 20;

    /** What a small block counts as, so that its views' mappings do not pile up either. */
    private static final long MIN_BLOCK_BYTES = 64 << 10;

    private final CollectiveGroup group;
    private final HeapRegion region;
    private List<SymmetricBlock> blocks = new ArrayList<>();
    private long bytesSinceSweep;

    ViewedFreeBlocks(CollectiveGroup group, HeapRegion region) {
        this.group = group;
        this.region = region;
    }

    void add(SymmetricBlock block) {
        blocks.add(block);
        bytesSinceSweep += Math.max(MIN_BLOCK_BYTES, block.bytes());
        if (bytesSinceSweep >= MIN_SWEEP_BYTES) {
            sweep();
        }
    }

    /** Gives back the places that no view can reach any more, and says whether there were any. */
    boolean sweep() {
        if (blocks.isEmpty()) {
            return false;
        }
        if (blocks.stream().anyMatch(SymmetricBlock::isAddressed)) {
            System.gc();
        }
        long[] addressed =
                blocks.stream().mapToLong(block -> block.isAddressed() ? 1 : 0).toArray();
        group.reduceArray(ReduceOperator.OR, ElementType.LONG, addressed, addressed.length);
        List<SymmetricBlock> kept = new ArrayList<>();
        for (int i = 0; i < addressed.length; i++) {
            if (addressed[i] == 0) {
                region.free(blocks.get(i).offset);
            } else {
                kept.add(blocks.get(i));
            }
        }
        blocks = kept;
        bytesSinceSweep = 0;
        return kept.size() < addressed.length;
    }

    boolean isEmpty() {
        return blocks.isEmpty();
    }

    long bytes() {
        return blocks.stream().mapToLong(SymmetricBlock::bytes).sum();
    }
}
