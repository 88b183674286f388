package org.jshmem.spml;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * The local side of a transfer: a MemorySegment or a primitive array, with an offset in bytes. Passing the array
 * itself saves wrapping it in a segment, which would allocate. With an array, offsets and lengths are whole elements.
 */
public final class LocalBuffers {
    private LocalBuffers() {}

    /** A plain copy. The JDK's is expanded into every caller, so each one that calls this is quicker to compile. */
    public static void copy(MemorySegment from, long at, MemorySegment to, long offset, long bytes) {
        MemorySegment.copy(from, at, to, offset, bytes);
    }

    /** Copies from the local side into a segment. */
    public static void read(Object local, long at, MemorySegment to, long offset, long bytes) {
        // Each branch names a constant layout, which lets the JIT fold the JDK's own type dispatch.
        if (local instanceof MemorySegment segment) {
            MemorySegment.copy(segment, at, to, offset, bytes);
        } else if (local instanceof long[] a) {
            MemorySegment.copy(a, (int) (at >> 3), to, JAVA_LONG_UNALIGNED, offset, (int) (bytes >> 3));
        } else if (local instanceof double[] a) {
            MemorySegment.copy(a, (int) (at >> 3), to, JAVA_DOUBLE_UNALIGNED, offset, (int) (bytes >> 3));
        } else if (local instanceof int[] a) {
            MemorySegment.copy(a, (int) (at >> 2), to, JAVA_INT_UNALIGNED, offset, (int) (bytes >> 2));
        } else if (local instanceof float[] a) {
            MemorySegment.copy(a, (int) (at >> 2), to, JAVA_FLOAT_UNALIGNED, offset, (int) (bytes >> 2));
        } else if (local instanceof short[] a) {
            MemorySegment.copy(a, (int) (at >> 1), to, JAVA_SHORT_UNALIGNED, offset, (int) (bytes >> 1));
        } else {
            MemorySegment.copy(local, (int) at, to, JAVA_BYTE, offset, (int) bytes);
        }
    }

    /** Copies from a segment into the local side. */
    public static void write(MemorySegment from, long offset, Object local, long at, long bytes) {
        if (local instanceof MemorySegment segment) {
            MemorySegment.copy(from, offset, segment, at, bytes);
        } else if (local instanceof long[] a) {
            MemorySegment.copy(from, JAVA_LONG_UNALIGNED, offset, a, (int) (at >> 3), (int) (bytes >> 3));
        } else if (local instanceof double[] a) {
            MemorySegment.copy(from, JAVA_DOUBLE_UNALIGNED, offset, a, (int) (at >> 3), (int) (bytes >> 3));
        } else if (local instanceof int[] a) {
            MemorySegment.copy(from, JAVA_INT_UNALIGNED, offset, a, (int) (at >> 2), (int) (bytes >> 2));
        } else if (local instanceof float[] a) {
            MemorySegment.copy(from, JAVA_FLOAT_UNALIGNED, offset, a, (int) (at >> 2), (int) (bytes >> 2));
        } else if (local instanceof short[] a) {
            MemorySegment.copy(from, JAVA_SHORT_UNALIGNED, offset, a, (int) (at >> 1), (int) (bytes >> 1));
        } else {
            MemorySegment.copy(from, JAVA_BYTE, offset, local, (int) at, (int) bytes);
        }
    }

    /** The bits of one element of the local side. */
    public static long load(Object local, long at, int width) {
        return switch (local) {
            case long[] a -> a[(int) (at >> 3)];
            case double[] a -> Double.doubleToRawLongBits(a[(int) (at >> 3)]);
            case int[] a -> a[(int) (at >> 2)];
            case float[] a -> Float.floatToRawIntBits(a[(int) (at >> 2)]);
            case short[] a -> a[(int) (at >> 1)];
            case byte[] a -> a[(int) at];
            default -> WordAccess.load((MemorySegment) local, at, width);
        };
    }

    /** Sets one element of the local side. */
    public static void store(Object local, long at, int width, long bits) {
        if (local instanceof long[] a) {
            a[(int) (at >> 3)] = bits;
        } else if (local instanceof double[] a) {
            a[(int) (at >> 3)] = Double.longBitsToDouble(bits);
        } else if (local instanceof int[] a) {
            a[(int) (at >> 2)] = (int) bits;
        } else if (local instanceof float[] a) {
            a[(int) (at >> 2)] = Float.intBitsToFloat((int) bits);
        } else if (local instanceof short[] a) {
            a[(int) (at >> 1)] = (short) bits;
        } else if (local instanceof byte[] a) {
            a[(int) at] = (byte) bits;
        } else {
            WordAccess.store((MemorySegment) local, at, width, bits);
        }
    }
}
