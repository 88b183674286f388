package org.jshmem.transport.tcp;

import org.jshmem.spml.AtomicOp;

/**
 * The layout of a frame: little-endian 8-byte words, so every frame and payload starts on a word.
 *
 * <pre>
 * word 0:  | 63..56 type | 55..52 atomic op | 51..48 width | 47..0 offset in the target's heap |
 * word 1:  value, or length in bytes
 * then:    PUT and DATA: the payload, padded to a word; FETCH: the expected value
 * </pre>
 *
 * A target handles frames in order. It answers LOAD, FETCH and FLUSH with one VALUE, and GET with DATA frames that add
 * up to its length, in the order of the requests. So any reply also proves that all earlier frames have taken effect.
 */
final class FrameLayout {
    static final int HEADER = 16;
    static final int FETCH_BYTES = 24;

    /** How many requests may await their replies on one link. A power of two. */
    static final int WINDOW = 1024;

    static final int STORE = 1;
    static final int PUT = 2;
    static final int UPDATE = 3;
    static final int LOAD = 4;
    static final int GET = 5;
    static final int FETCH = 6;
    static final int FLUSH = 7;
    static final int VALUE = 8;
    static final int DATA = 9;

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
