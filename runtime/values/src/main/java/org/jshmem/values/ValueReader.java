package org.jshmem.values;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place in an array of encoded values, for one thread at a time. Bad bytes throw {@link MalformedValueException}. */
public final class ValueReader {
    private byte[] bytes;
    private int position;
    private int end;

    final RecursiveCodec.Nesting nesting = new RecursiveCodec.Nesting();

    public ValueReader(byte[] bytes) {
        this.bytes = bytes;
        this.end = bytes.length;
    }

    /** Starts again, on the bytes from one index up to another. */
    public void wrap(byte[] array, int from, int to) {
        Objects.checkFromToIndex(from, to, array.length);
        bytes = array;
        position = from;
        end = to;
    }

    public int position() {
        return position;
    }

    public boolean hasMore() {
        return position < end;
    }

    public int getCount() {
        long count = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = getByte();
            count |= (next & 0x7FL) << shift;
            if (next >= 0 && count <= Integer.MAX_VALUE) {
                return (int) count;
            }
        }
        throw malformed("a count is 2^31 or more");
    }

    /** The number of elements that follow, each of a byte at least. */
    int getSize() {
        int size = getCount();
        require(size);
        return size;
    }

    int getIndex(int choices, String what) {
        int index = getCount();
        if (index >= choices) {
            throw malformed("it names " + what + " " + index + ", and the type has " + choices);
        }
        return index;
    }

    @Nullable
    Object getNullable(Codec codec) {
        return getBoolean() ? codec.read(this) : null;
    }

    boolean getBoolean() {
        byte value = getByte();
        if ((value & ~1) != 0) {
            throw malformed("a flag is " + value + ", not 0 or 1");
        }
        return value != 0;
    }

    byte getByte() {
        return bytes[take(Byte.BYTES)];
    }

    char getChar() {
        return (char) getShort();
    }

    short getShort() {
        return (short) LittleEndian.SHORT.get(bytes, take(Short.BYTES));
    }

    int getInt() {
        return (int) LittleEndian.INT.get(bytes, take(Integer.BYTES));
    }

    long getLong() {
        return (long) LittleEndian.LONG.get(bytes, take(Long.BYTES));
    }

    float getFloat() {
        return Float.intBitsToFloat(getInt());
    }

    double getDouble() {
        return Double.longBitsToDouble(getLong());
    }

    byte[] array() {
        return bytes;
    }

    /** Passes over some elements, and returns the index of the first. */
    int take(int count, int width) {
        require((long) count * width);
        return take(count * width);
    }

    MalformedValueException malformed(String problem) {
        return new MalformedValueException("damaged value at byte " + position + ": " + problem);
    }

    private int take(int length) {
        int at = position;
        if (length > end - at) {
            throw cutShort(length);
        }
        position = at + length;
        return at;
    }

    private void require(long length) {
        if (length > end - position) {
            throw cutShort(length);
        }
    }

    private MalformedValueException cutShort(long length) {
        return malformed("it needs " + length + " more bytes, and " + (end - position) + " are left");
    }
}
