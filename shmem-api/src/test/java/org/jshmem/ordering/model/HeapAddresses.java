package org.jshmem.ordering.model;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;

/**
 * Gives a byte of a heap one address, through whichever mapping it is reached.
 *
 * @param mappings for each PE, all mappings of its heap
 */
public record HeapAddresses(List<List<MemorySegment>> mappings) {
    static final long OUTSIDE = -1;

    private static final long PER_PE = 1L << 48;

    long of(MemorySegment segment, long offset) {
        for (int pe = 0; segment.isNative() && pe < mappings.size(); pe++) {
            for (MemorySegment heap : mappings.get(pe)) {
                long inHeap = segment.address() + offset - heap.address();
                if (inHeap >= 0 && inHeap < heap.byteSize()) {
                    return pe * PER_PE + inHeap;
                }
            }
        }
        return OUTSIDE;
    }

    /** What the real heap holds, which the model never changes. */
    byte[] initialBytes(long address, int bytes) {
        return mappings.get((int) (address / PER_PE))
                .getFirst()
                .asSlice(address % PER_PE, bytes)
                .toArray(ValueLayout.JAVA_BYTE);
    }
}
