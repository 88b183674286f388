package org.jshmem.frames;

import org.jshmem.spml.AtomicOp;

/**
 * The layout of a frame: little-endian 8-byte words, so every frame and payload starts on a word.
 *
 * <pre>
 * word 0:  | 63..56 type | 55..52 atomic op | 51..48 width | 47..0 offset in the target's heap |
 * word 1:  value, length in bytes, or count
 * then:    PUT, PUT_IN_PLACE and DATA: the payload, padded to a word
 *          FETCH: the expected value
 *          GET_INDEXED: a word for each index; UPDATE_INDEXED: the same, and then a word for each operand
 * </pre>
 *
 * Word 1 of an indexed frame is its number of indices. A target handles frames in order. It answers LOAD, FETCH and
 * FLUSH with one VALUE, and the three kinds of GET with DATA frames that add up to their length, in the order of the
 * requests. So any reply also proves that all earlier frames have taken effect.
 */
final class FrameLayout {
    static final int HEADER = 16;
    static final int FETCH_BYTES = 24;

    /** How many indices fit a frame that fits the smallest buffer. An update has half as many. */
    static final int MAX_INDICES = (BufferPool.SMALL_BYTES - HEADER) / Long.BYTES;

    /** How many requests may await their replies on one connection: one for each thread that waits, and a window. */
    static final int MAX_REQUESTS = 1 << 20;

    static final int STORE = 1;
    static final int PUT = 2;
    static final int UPDATE = 3;
    static final int LOAD = 4;
    static final int GET = 5;
    static final int FETCH = 6;
    static final int FLUSH = 7;
    static final int VALUE = 8;
    static final int DATA = 9;

    /** A put of whole words that no thread looks at before it is complete, so the kernel may write it in place. */
    static final int PUT_IN_PLACE = 10;

    static final int GET_INDEXED = 11;
    static final int UPDATE_INDEXED = 12;

    /** Asks the {@link RegionDirectory} about an offset. */
    static final int GET_REGION = 13;

    private static final AtomicOp[] OPS = AtomicOp.values();

    private FrameLayout() {}

    static long head(int type, long offset) {
        return (long) type << 56 | offset;
    }

    static long head(int type, long offset, int width, AtomicOp op) {
        return head(type, offset) | (long) op.ordinal() << 52 | (long) width << 48;
    }

    static int type(long head) {
        return (int) (head >>> 56);
    }

    /** The high bit of the field is not used. */
    static AtomicOp op(long head) {
        return OPS[(int) (head >>> 52) & 7];
    }

    static int width(long head) {
        return (int) (head >>> 48) & 15;
    }

    static long offset(long head) {
        return head & ((1L << 48) - 1);
    }

    static int padded(int bytes) {
        return (bytes + 7) & ~7;
    }
}
