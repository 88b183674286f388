package org.jshmem.runtime;

import org.jshmem.collectives.ElementType;
import org.jshmem.mca.text.ValueFormats;
import org.jspecify.annotations.Nullable;

/** Argument checks whose messages name the argument. The messages are built in helpers, off the hot path. */
public final class Checks {
    private Checks() {}

    public static <T> T notNull(String argument, @Nullable T value) {
        if (value == null) {
            throw new NullPointerException(argument + " is null");
        }
        return value;
    }

    public static void notNegative(String argument, long value) {
        if (value < 0) {
            throw new IllegalArgumentException(argument + " " + value + " is negative");
        }
    }

    /** Requires {@code count} elements from {@code index} on to lie within {@code length}. */
    public static void range(String argument, long index, long count, long length) {
        if ((index | count) < 0 || count > length - index) {
            throw outOfRange(argument, index, count, length);
        }
    }

    /** How many elements lie between the first of some strided blocks and the end of the last. */
    public static long span(String argument, long stride, long blockSize, long blocks) {
        notNegative("blockSize", blockSize);
        notNegative(blockSize == 1 ? "count" : "blocks", blocks);
        if (stride < Math.max(1, blockSize)) {
            throw new IllegalArgumentException(argument + " " + stride + " is less than "
                    + (blockSize > 1 ? "the block size, " + blockSize : "1"));
        }
        if (blocks == 0 || blockSize == 0) {
            return 0;
        }
        long lastBlock = product(blocks - 1, stride);
        return lastBlock > Long.MAX_VALUE - blockSize ? Long.MAX_VALUE : lastBlock + blockSize;
    }

    /** The product of two sizes, or Long.MAX_VALUE, which no array holds, on overflow. */
    public static long product(long a, long b) {
        long low = a * b;
        return Math.multiplyHigh(a, b) != 0 || low < 0 ? Long.MAX_VALUE : low;
    }

    public static boolean overlap(long offset, long bytes, long otherOffset, long otherBytes) {
        return Math.max(offset, otherOffset) < Math.min(offset + bytes, otherOffset + otherBytes);
    }

    /** Whether two runs of evenly spaced blocks share a byte. They may interleave, as two columns of a matrix do. */
    public static boolean stridedOverlap(
            long first, long firstStride, long second, long secondStride, long blockSize, long blocks, int width) {
        long firstBytes = span("stride", firstStride, blockSize, blocks) * width;
        long secondBytes = span("stride", secondStride, blockSize, blocks) * width;
        if (!overlap(first, firstBytes, second, secondBytes)) {
            return false;
        }
        for (long i = 0, j = 0; i < blocks && j < blocks; ) {
            long a = first + i * firstStride * width;
            long b = second + j * secondStride * width;
            if (Math.abs(a - b) < blockSize * width) {
                return true;
            }
            if (a < b) {
                i++;
            } else {
                j++;
            }
        }
        return false;
    }

    public static String name(ElementType type) {
        return ValueFormats.name(type);
    }

    private static IndexOutOfBoundsException outOfRange(String argument, long index, long count, long length) {
        return new IndexOutOfBoundsException(
                argument + ": index " + index + " with count " + count + " is out of bounds for length " + length);
    }

    /** The sum of one count per PE, or the largest long if it is more than that. */
    public static long totalOfCounts(long[] counts, int pes) {
        if (notNull("counts", counts).length != pes) {
            throw new IllegalArgumentException(
                    "counts has length " + counts.length + ", but needs one count for each of " + pes + " PEs");
        }
        long total = 0;
        for (int pe = 0; pe < pes; pe++) {
            if (counts[pe] < 0) {
                throw new IllegalArgumentException("counts[" + pe + "] is " + counts[pe] + ", which is negative");
            }
            total += Math.min(counts[pe], Long.MAX_VALUE - total);
        }
        return total;
    }
}
