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
        // Each type has a method with a constant layout, which lets the JIT fold the JDK's own type dispatch. If they
        // were written out here, all seven copies would be expanded by the quick compiler, which took 20 ms.
        if (local instanceof MemorySegment segment) {
            copy(segment, at, to, offset, bytes);
        } else if (local instanceof long[] a) {
            readLongs(a, at, to, offset, bytes);
        } else if (local instanceof double[] a) {
            readDoubles(a, at, to, offset, bytes);
        } else if (local instanceof int[] a) {
            readInts(a, at, to, offset, bytes);
        } else if (local instanceof float[] a) {
            readFloats(a, at, to, offset, bytes);
        } else if (local instanceof short[] a) {
            readShorts(a, at, to, offset, bytes);
        } else {
            readBytes(local, at, to, offset, bytes);
        }
    }

    /** Copies from a segment into the local side. */
    public static void write(MemorySegment from, long offset, Object local, long at, long bytes) {
        if (local instanceof MemorySegment segment) {
            copy(from, offset, segment, at, bytes);
        } else if (local instanceof long[] a) {
            writeLongs(from, offset, a, at, bytes);
        } else if (local instanceof double[] a) {
            writeDoubles(from, offset, a, at, bytes);
        } else if (local instanceof int[] a) {
            writeInts(from, offset, a, at, bytes);
        } else if (local instanceof float[] a) {
            writeFloats(from, offset, a, at, bytes);
        } else if (local instanceof short[] a) {
            writeShorts(from, offset, a, at, bytes);
        } else {
            writeBytes(from, offset, local, at, bytes);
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

    private static void readLongs(long[] a, long at, MemorySegment to, long offset, long bytes) {
        MemorySegment.copy(a, (int) (at >> 3), to, JAVA_LONG_UNALIGNED, offset, (int) (bytes >> 3));
    }

    private static void writeLongs(MemorySegment from, long offset, long[] a, long at, long bytes) {
        MemorySegment.copy(from, JAVA_LONG_UNALIGNED, offset, a, (int) (at >> 3), (int) (bytes >> 3));
    }

    private static void readDoubles(double[] a, long at, MemorySegment to, long offset, long bytes) {
        MemorySegment.copy(a, (int) (at >> 3), to, JAVA_DOUBLE_UNALIGNED, offset, (int) (bytes >> 3));
    }

    private static void writeDoubles(MemorySegment from, long offset, double[] a, long at, long bytes) {
        MemorySegment.copy(from, JAVA_DOUBLE_UNALIGNED, offset, a, (int) (at >> 3), (int) (bytes >> 3));
    }

    private static void readInts(int[] a, long at, MemorySegment to, long offset, long bytes) {
        MemorySegment.copy(a, (int) (at >> 2), to, JAVA_INT_UNALIGNED, offset, (int) (bytes >> 2));
    }

    private static void writeInts(MemorySegment from, long offset, int[] a, long at, long bytes) {
        MemorySegment.copy(from, JAVA_INT_UNALIGNED, offset, a, (int) (at >> 2), (int) (bytes >> 2));
    }

    private static void readFloats(float[] a, long at, MemorySegment to, long offset, long bytes) {
        MemorySegment.copy(a, (int) (at >> 2), to, JAVA_FLOAT_UNALIGNED, offset, (int) (bytes >> 2));
    }

    private static void writeFloats(MemorySegment from, long offset, float[] a, long at, long bytes) {
        MemorySegment.copy(from, JAVA_FLOAT_UNALIGNED, offset, a, (int) (at >> 2), (int) (bytes >> 2));
    }

    private static void readShorts(short[] a, long at, MemorySegment to, long offset, long bytes) {
        MemorySegment.copy(a, (int) (at >> 1), to, JAVA_SHORT_UNALIGNED, offset, (int) (bytes >> 1));
    }

    private static void writeShorts(MemorySegment from, long offset, short[] a, long at, long bytes) {
        MemorySegment.copy(from, JAVA_SHORT_UNALIGNED, offset, a, (int) (at >> 1), (int) (bytes >> 1));
    }

    private static void readBytes(Object local, long at, MemorySegment to, long offset, long bytes) {
        MemorySegment.copy(local, (int) at, to, JAVA_BYTE, offset, (int) bytes);
    }

    private static void writeBytes(MemorySegment from, long offset, Object local, long at, long bytes) {
        MemorySegment.copy(from, JAVA_BYTE, offset, local, (int) at, (int) bytes);
    }
}
