package org.jshmem.data;

import java.math.BigInteger;

/** How an array is dealt out: in blocks of one length, in PE order, so that the last PEs may get less or nothing. */
final class BlockDistribution {
    final long length;
    final long block;

    // Division by the block length as a multiplication, after Granlund and Montgomery. It is exact for every index.
    private final long reciprocal;
    private final int shift;

    BlockDistribution(long length, int pes) {
        this.length = length;
        this.block = Math.max(1, Math.ceilDiv(length, pes));
        this.shift = Long.SIZE - Long.numberOfLeadingZeros(block - 1);
        this.reciprocal = BigInteger.ONE
                        .shiftLeft(Long.SIZE - 1 + shift)
                        .divide(BigInteger.valueOf(block))
                        .longValue()
                + 1;
    }

    /** The index must be in range. */
    int owner(long i) {
        return (int) (Math.unsignedMultiplyHigh(reciprocal, i << 1) >>> shift);
    }

    /** Where an element lies in its owner's block. */
    long offset(long i, int owner) {
        return i - owner * block;
    }

    long start(int pe) {
        return Math.min(length, pe * block);
    }

    long end(int pe) {
        return start(pe) + Math.min(block, length - start(pe));
    }

    /** Requires the first {@code count} indices to be in range. */
    void check(long[] indices, int count) {
        // With no branch in it, this loop becomes vector instructions.
        long signs = 0;
        for (int k = 0; k < count; k++) {
            signs |= indices[k] | (length - 1 - indices[k]);
        }
        for (int k = 0; signs < 0 && k < count; k++) {
            if (indices[k] < 0 || indices[k] >= length) {
                throw new IndexOutOfBoundsException(
                        "indices[" + k + "] is " + indices[k] + ", which is out of bounds for length " + length);
            }
        }
    }
}
