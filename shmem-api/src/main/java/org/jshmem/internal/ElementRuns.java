package org.jshmem.internal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Some elements of a {@code double[]} or a {@code float[]}, in order. Long runs are copied in bulk, and the rest
 * element by element. The code is a sequence of blocks of two kinds:
 *
 * <pre>
 * | length | first index |        | -count | index | index | ... |
 * </pre>
 */
final class ElementRuns {
    private static final int SHORTEST_BULK_COPY = 16;

    private int[] code = new int[4];
    private int codeLength;
    private long elements;

    /** Where the last block starts, if it is a list of indices. */
    private int openList = -1;

    // The last run, which the next may lengthen.
    private int runStart;
    private int runLength;

    void add(int start, int length) {
        if (start != runStart + runLength) {
            encodeRun();
            runStart = start;
        }
        runLength += length;
        elements += length;
    }

    /** Call it after the last {@link #add}. */
    ElementRuns complete() {
        encodeRun();
        code = Arrays.copyOf(code, codeLength);
        return this;
    }

    long bytesIn(Object array) {
        return elements * (array instanceof double[] ? Double.BYTES : Float.BYTES);
    }

    void pack(Object array, MemorySegment message, long offset) {
        if (array instanceof double[] doubles) {
            pack(doubles, message, offset);
        } else {
            pack((float[]) array, message, offset);
        }
    }

    void unpack(MemorySegment message, long offset, Object array) {
        if (array instanceof double[] doubles) {
            unpack(message, offset, doubles);
        } else {
            unpack(message, offset, (float[]) array);
        }
    }

    private void pack(double[] array, MemorySegment message, long offset) {
        for (int at = 0; at < code.length; at += blockLength(at)) {
            int count = Math.abs(code[at]);
            if (code[at] > 0) {
                MemorySegment.copy(array, code[at + 1], message, JAVA_DOUBLE_UNALIGNED, offset, count);
            } else {
                for (int n = 0; n < count; n++) {
                    message.set(JAVA_DOUBLE_UNALIGNED, offset + (long) n * Double.BYTES, array[code[at + 1 + n]]);
                }
            }
            offset += (long) count * Double.BYTES;
        }
    }

    private void unpack(MemorySegment message, long offset, double[] array) {
        for (int at = 0; at < code.length; at += blockLength(at)) {
            int count = Math.abs(code[at]);
            if (code[at] > 0) {
                MemorySegment.copy(message, JAVA_DOUBLE_UNALIGNED, offset, array, code[at + 1], count);
            } else {
                for (int n = 0; n < count; n++) {
                    array[code[at + 1 + n]] = message.get(JAVA_DOUBLE_UNALIGNED, offset + (long) n * Double.BYTES);
                }
            }
            offset += (long) count * Double.BYTES;
        }
    }

    private void pack(float[] array, MemorySegment message, long offset) {
        for (int at = 0; at < code.length; at += blockLength(at)) {
            int count = Math.abs(code[at]);
            if (code[at] > 0) {
                MemorySegment.copy(array, code[at + 1], message, JAVA_FLOAT_UNALIGNED, offset, count);
            } else {
                for (int n = 0; n < count; n++) {
                    message.set(JAVA_FLOAT_UNALIGNED, offset + (long) n * Float.BYTES, array[code[at + 1 + n]]);
                }
            }
            offset += (long) count * Float.BYTES;
        }
    }

    private void unpack(MemorySegment message, long offset, float[] array) {
        for (int at = 0; at < code.length; at += blockLength(at)) {
            int count = Math.abs(code[at]);
            if (code[at] > 0) {
                MemorySegment.copy(message, JAVA_FLOAT_UNALIGNED, offset, array, code[at + 1], count);
            } else {
                for (int n = 0; n < count; n++) {
                    array[code[at + 1 + n]] = message.get(JAVA_FLOAT_UNALIGNED, offset + (long) n * Float.BYTES);
                }
            }
            offset += (long) count * Float.BYTES;
        }
    }

    private int blockLength(int at) {
        return code[at] > 0 ? 2 : 1 - code[at];
    }

    private void encodeRun() {
        if (runLength >= SHORTEST_BULK_COPY) {
            openList = -1;
            append(runLength);
            append(runStart);
        } else {
            for (int n = 0; n < runLength; n++) {
                if (openList < 0) {
                    openList = codeLength;
                    append(0);
                }
                code[openList]--;
                append(runStart + n);
            }
        }
        runLength = 0;
    }

    private void append(int word) {
        if (codeLength == code.length) {
            code = Arrays.copyOf(code, 2 * codeLength);
        }
        code[codeLength++] = word;
    }
}
