package org.jshmem.values;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing array of encoded values, for one thread at a time. */
public class ValueWriter {
    /** The most that a writer holds, and so the size of the largest value. */
    public static final int MAX_BYTES = 1 << 30;

    private static final int FIRST_CAPACITY = 64;

    private final boolean forKey;
    private byte[] bytes = new byte[FIRST_CAPACITY];
    private int size;

    final RecursiveCodec.Nesting nesting = new RecursiveCodec.Nesting();

    public ValueWriter() {
        this(false);
    }

    /** With {@code forKey}, equal values give equal bytes: sets and maps are sorted, and all NaNs are one. */
    ValueWriter(boolean forKey) {
        this.forKey = forKey;
    }

    /** The live array, whose first {@link #size} bytes count. A write may replace it. */
    public final byte[] array() {
        return bytes;
    }

    public final int size() {
        return size;
    }

    public final byte[] toByteArray() {
        return Arrays.copyOf(bytes, size);
    }

    /** Forgets all but the first bytes. */
    public final void truncate(int newSize) {
        size = newSize;
    }

    /** Forgets everything, and lets go of an array that has grown beyond a capacity. */
    public final void clear(int maxCapacity) {
        size = 0;
        if (bytes.length > maxCapacity) {
            bytes = new byte[FIRST_CAPACITY];
        }
    }

    public final void ensureCapacity(int capacity) {
        if (bytes.length < capacity) {
            bytes = Arrays.copyOf(bytes, capacity);
        }
    }

    public final void putCount(int count) {
        int rest = count;
        for (; rest >= 0x80; rest >>>= 7) {
            putByte((byte) (rest | 0x80));
        }
        putByte((byte) rest);
    }

    final boolean isForKey() {
        return forKey;
    }

    final void putNullable(Codec codec, @Nullable Object value) {
        putBoolean(value != null);
        if (value != null) {
            codec.write(value, this);
        }
    }

    final void putBoolean(boolean value) {
        putByte((byte) (value ? 1 : 0));
    }

    final void putByte(byte value) {
        int at = reserve(Byte.BYTES);
        bytes[at] = value;
    }

    final void putChar(char value) {
        putShort((short) value);
    }

    final void putShort(short value) {
        int at = reserve(Short.BYTES);
        LittleEndian.SHORT.set(bytes, at, value);
    }

    final void putInt(int value) {
        int at = reserve(Integer.BYTES);
        LittleEndian.INT.set(bytes, at, value);
    }

    final void putLong(long value) {
        int at = reserve(Long.BYTES);
        LittleEndian.LONG.set(bytes, at, value);
    }

    final void putFloat(float value) {
        putInt(forKey ? Float.floatToIntBits(value) : Float.floatToRawIntBits(value));
    }

    final void putDouble(double value) {
        putLong(forKey ? Double.doubleToLongBits(value) : Double.doubleToRawLongBits(value));
    }

    final void putBytes(byte[] more) {
        int at = reserve(more.length);
        System.arraycopy(more, 0, bytes, at, more.length);
    }

    /** Adds room for some elements, and returns its index. Take the {@link #array} only afterwards. */
    final int reserve(int count, int width) {
        if ((long) count * width > MAX_BYTES) {
            throw tooLarge(size + (long) count * width);
        }
        return reserve(count * width);
    }

    private int reserve(int length) {
        int at = size;
        if (length > bytes.length - at) {
            grow((long) at + length);
        }
        size = at + length;
        return at;
    }

    private void grow(long needed) {
        if (needed > MAX_BYTES) {
            throw tooLarge(needed);
        }
        // The margin keeps the few bytes that follow a large array from doubling it.
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_BYTES, Math.max(needed + needed / 16, 2L * bytes.length)));
    }

    private static IllegalArgumentException tooLarge(long needed) {
        return new IllegalArgumentException("too large to send: the encoding takes " + needed
                + " bytes or more, and the limit is 1 GiB (" + MAX_BYTES + " bytes). Send it in parts.");
    }
}
