package org.jshmem.internal;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.Function;
import org.jshmem.SymmetricArray;
import org.jshmem.runtime.ArrayRange;
import org.jspecify.annotations.Nullable;

/**
 * One segment that reaches over the heaps of all PEs, and so over a symmetric array on each. A loop of scattered reads
 * is then short enough for the processor to overlap dozens of cache misses, as it is not if it picks a segment for each.
 * The segment also covers whatever lies between the heaps, so the caller must check every index itself.
 */
public final class HeapSpan {
    private static @Nullable Function<SymmetricArray, ArrayRange> lookup;

    private final MemorySegment memory;
    private final long[] starts;

    private HeapSpan(MemorySegment memory, long[] starts) {
        this.memory = memory;
        this.starts = starts;
    }

    /** Called once by the initialiser of {@link SymmetricArray}. */
    @SuppressWarnings("exports") // Only SymmetricArray calls it.
    public static void findWith(Function<SymmetricArray, ArrayRange> lookup) {
        HeapSpan.lookup = lookup;
    }

    /** Null if a PE's heap is not mapped here, if monitoring counts accesses, or if the JVM has no native access. */
    @SuppressWarnings("restricted")
    public static @Nullable HeapSpan of(SymmetricArray array, int pes) {
        if (!HeapSpan.class.getModule().isNativeAccessEnabled()) {
            return null;
        }
        MemorySegment[] parts = new MemorySegment[pes];
        for (int pe = 0; pe < pes; pe++) {
            MemorySegment part = partOn(array, pe);
            // The span has its parts' scope, so that it throws and does not crash once they are unmapped.
            if (part == null || (pe > 0 && !part.scope().equals(parts[0].scope()))) {
                return null;
            }
            parts[pe] = part;
        }
        Comparator<MemorySegment> byAddress = Comparator.comparingLong(MemorySegment::address);
        MemorySegment first = Arrays.stream(parts).min(byAddress).orElseThrow();
        MemorySegment last = Arrays.stream(parts).max(byAddress).orElseThrow();
        return new HeapSpan(
                first.reinterpret(last.address() + last.byteSize() - first.address()),
                Arrays.stream(parts)
                        .mapToLong(part -> part.address() - first.address())
                        .toArray());
    }

    /** The array's elements on one PE. Null if its heap is not mapped here, or if monitoring counts accesses. */
    public static @Nullable MemorySegment partOn(SymmetricArray array, int pe) {
        return Objects.requireNonNull(lookup).apply(array).mappedOn(pe);
    }

    /** Gives the segment with its exact class known to the JIT, which the JDK's shared type profiles do not tell. */
    public MemorySegment memory() {
        var _ = memory.isMapped();
        return memory;
    }

    /** Where the array starts on a PE, in bytes. */
    public long start(int pe) {
        return starts[pe];
    }
}
