package org.jshmem.memheap;

import java.util.HashMap;
import java.util.Map;
import org.jshmem.memheap.FreeRanges.Gap;
import org.jspecify.annotations.Nullable;

/** Best fit over a range of offsets. The same calls give the same offsets, which is what makes memory symmetric. */
final class OffsetAllocator {
    /** Every block starts on a cache line and fills its last one. */
    static final long GRAIN = 64;

    static final long FULL = -1;

    private final long limit;
    private final Map<Long, Long> endOfBlock = new HashMap<>();
    private final FreeRanges gaps = new FreeRanges();
    private long top;
    private long used;

    OffsetAllocator(long start, long limit) {
        this.top = start;
        this.limit = limit;
    }

    /** A new block's offset, or {@link #FULL}. The alignment is a power of two. */
    long allocate(long bytes, long alignment) {
        if (bytes > limit || alignment > limit) {
            return FULL;
        }
        long size = alignUp(Math.max(bytes, 1), GRAIN);
        Gap gap = gaps.takeBestFit(size, Math.max(alignment, GRAIN));
        return place(gap, alignUp(gap == null ? top : gap.from(), alignment), size);
    }

    /** The same for the lowest free place at or after an offset, which is a multiple of the grain. */
    long allocateFrom(long lowest, long bytes) {
        if (bytes > limit) {
            return FULL;
        }
        long size = alignUp(Math.max(bytes, 1), GRAIN);
        Gap gap = gaps.takeFirstFit(lowest, size);
        return place(gap, Math.max(gap == null ? top : gap.from(), lowest), size);
    }

    /** Puts a block in a gap that has been taken out, or above all others. */
    private long place(@Nullable Gap gap, long offset, long size) {
        if (gap != null) {
            gaps.add(offset + size, gap.to());
            return take(gap.from(), offset, size);
        }
        long from = top;
        if (offset + size > limit) {
            return FULL;
        }
        top = offset + size;
        return take(from, offset, size);
    }

    void free(long offset) {
        Long end = endOfBlock.remove(offset);
        if (end == null) {
            throw new IllegalStateException("no block starts at offset " + offset);
        }
        used -= end - offset;
        Gap before = gaps.takeEndingAt(offset);
        Gap after = gaps.takeStartingAt(end);
        long from = before == null ? offset : before.from();
        if (end == top) {
            top = from;
        } else {
            gaps.add(from, after == null ? end : after.to());
        }
    }

    /** Where the last block ends. */
    long top() {
        return top;
    }

    long used() {
        return used;
    }

    static long alignUp(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    private long take(long gapStart, long offset, long size) {
        gaps.add(gapStart, offset);
        endOfBlock.put(offset, offset + size);
        used += size;
        return offset;
    }
}
