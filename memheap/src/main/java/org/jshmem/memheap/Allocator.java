package org.jshmem.memheap;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** First fit over a range of offsets. The same calls give the same offsets, which is what makes memory symmetric. */
final class Allocator {
    /** Every block starts on a cache line and fills its last one. */
    static final long GRAIN = 64;

    static final long FULL = -1;

    private final long limit;
    private final Map<Long, Long> endOfBlock = new HashMap<>();
    private final NavigableMap<Long, Long> endOfGap = new TreeMap<>();
    private long top;
    private long used;

    Allocator(long start, long limit) {
        this.top = start;
        this.limit = limit;
    }

    /** A new block's offset, or {@link #FULL}. The alignment is a power of two. */
    long allocate(long bytes, long alignment) {
        if (bytes > limit || alignment > limit) {
            return FULL;
        }
        long size = alignUp(Math.max(bytes, 1), GRAIN);
        for (Map.Entry<Long, Long> gap : endOfGap.entrySet()) {
            long from = gap.getKey();
            long to = gap.getValue();
            long offset = alignUp(from, alignment);
            if (offset + size <= to) {
                endOfGap.remove(from);
                keepGap(offset + size, to);
                return take(from, offset, size);
            }
        }
        long from = top;
        long offset = alignUp(from, alignment);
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
        long from = offset;
        Map.Entry<Long, Long> before = endOfGap.lowerEntry(offset);
        if (before != null && before.getValue() == offset) {
            from = before.getKey();
            endOfGap.remove(from);
        }
        Long after = endOfGap.remove(end);
        if (end == top) {
            top = from;
        } else {
            keepGap(from, after == null ? end : after);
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
        keepGap(gapStart, offset);
        endOfBlock.put(offset, offset + size);
        used += size;
        return offset;
    }

    private void keepGap(long from, long to) {
        if (from < to) {
            endOfGap.put(from, to);
        }
    }
}
