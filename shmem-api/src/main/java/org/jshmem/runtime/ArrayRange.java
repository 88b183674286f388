package org.jshmem.runtime;

import java.lang.foreign.MemorySegment;
import org.jshmem.spml.Port;
import org.jspecify.annotations.Nullable;

/** A symmetric array below the API: some elements of a block, of any type, and the port that reaches them. */
public final class ArrayRange {
    final SymmetricBlock block;
    final Port port;
    final MemorySegment memory;
    final long offset;
    final long length;
    final boolean unsigned;

    /** Where the next search for any matching element starts, and how many are left before it jumps. See ElementSearch. */
    long cursor;

    long searchesLeft;

    public ArrayRange(SymmetricBlock block, Port port, long offset, long length, boolean unsigned) {
        this.block = block;
        this.port = port;
        this.memory = block.pe.memory;
        this.offset = offset;
        this.length = length;
        this.unsigned = unsigned;
    }

    public int width() {
        return block.type.bytes();
    }

    /** The elements on a PE, as a slice of its heap; null unless this PE may access those directly. */
    public @Nullable MemorySegment mappedOn(int pe) {
        MemorySegment heap = port.direct(pe);
        return heap == null ? null : heap.asSlice(offset, length * width());
    }

    /** The heap offset of a checked range of elements. */
    public long offsetOf(String argument, long i, long count) {
        block.checkLive();
        Checks.range(argument, i, count, length);
        return offset + i * width();
    }

    /** The same, for an array that is an argument of one of this PE's calls. */
    public long offsetFor(PeRuntime caller, String argument, long i, long count) {
        if (!block.pe.equals(caller)) {
            throw foreign(argument);
        }
        return offsetOf(argument, i, count);
    }

    /** Requires {@code count} indices, from {@code indices[from]} on, to name elements. */
    public void checkIndices(long[] indices, int from, int count) {
        block.checkLive();
        Checks.range("indices", from, count, Checks.notNull("indices", indices).length);
        // With no branch in it, this loop becomes vector instructions.
        long signs = 0;
        for (int k = from; k < from + count; k++) {
            signs |= indices[k] | (length - 1 - indices[k]);
        }
        for (int k = from; signs < 0 && k < from + count; k++) {
            if (indices[k] < 0 || indices[k] >= length) {
                throw new IndexOutOfBoundsException(
                        "indices[" + k + "] is " + indices[k] + ", which is out of bounds for length " + length);
            }
        }
    }

    private IllegalArgumentException foreign(String argument) {
        return new IllegalArgumentException(argument + " was allocated by PE " + block.pe.job.rank()
                + " or in another job. Each PE uses the object that its own malloc returned;"
                + " PEs that are threads must not share it through a static or captured variable.");
    }
}
