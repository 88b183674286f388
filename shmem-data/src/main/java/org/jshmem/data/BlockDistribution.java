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
        return region(i, 0);
    }

    /**
     * Numbers the regions that come from cutting each block into {@code 1 << bits} of about one length. The high bits of
     * the result are the owner. The index must be in range, and a block must have as many elements as regions.
     */
    int region(long i, int bits) {
        return (int) (Math.unsignedMultiplyHigh(reciprocal, i << 1) >>> (shift - bits));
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

    /** Requires some indices to be in range. */
    void check(long[] indices, int from, int to) {
        // With no branch in it, this loop becomes vector instructions.
        long signs = 0;
        for (int k = from; k < to; k++) {
            signs |= indices[k] | (length - 1 - indices[k]);
        }
        for (int k = from; signs < 0 && k < to; k++) {
            checked(indices, k);
        }
    }

    /** Returns one index, which must be in range. */
    long checked(long[] indices, int k) {
        long i = indices[k];
        if (Long.compareUnsigned(i, length) >= 0) {
            throw outOfBounds(k, i);
        }
        return i;
    }

    private IndexOutOfBoundsException outOfBounds(int k, long i) {
        return new IndexOutOfBoundsException(
                "indices[" + k + "] is " + i + ", which is out of bounds for length " + length);
    }
}
