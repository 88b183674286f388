package org.jshmem.data.files;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The NumPy element types that can be read. */
enum NpyType {
    BOOL('b', 1, 1),
    INT8('i', 1, 7),
    UINT8('u', 1, 8),
    INT16('i', 2, 15),
    UINT16('u', 2, 16),
    INT32('i', 4, 31),
    UINT32('u', 4, 32),
    INT64('i', 8, 63),
    UINT64('u', 8, 64),
    FLOAT16('f', 2, 11),
    FLOAT32('f', 4, 24),
    FLOAT64('f', 8, 53);

    final int bytes;
    private final char kind;

    /** The binary digits of a value, without its sign. */
    private final int precision;

    NpyType(char kind, int bytes, int precision) {
        this.kind = kind;
        this.bytes = bytes;
        this.precision = precision;
    }

    static NpyType of(Class<?> primitive) {
        return switch (primitive.getName()) {
            case "byte" -> INT8;
            case "short" -> INT16;
            case "int" -> INT32;
            case "long" -> INT64;
            case "float" -> FLOAT32;
            case "double" -> FLOAT64;
            default -> throw new IllegalArgumentException(primitive + " is not an element type");
        };
    }

    static Optional<NpyType> withCode(String code) {
        return Arrays.stream(values()).filter(type -> type.code().equals(code)).findFirst();
    }

    /** Such as {@code f8}. */
    String code() {
        return "" + kind + bytes;
    }

    /** Whether every value of this type is exactly a value of the other. */
    boolean fitsIn(NpyType other) {
        return precision <= other.precision && (kind != 'f' || other.kind == 'f');
    }

    /** Copies one element into a buffer of a type that it {@link #fitsIn}. Indices count elements. */
    void widen(ByteBuffer source, int from, NpyType wider, ByteBuffer dest, int to) {
        int at = to * wider.bytes;
        switch (wider) {
            case INT8 -> dest.put(at, (byte) integer(source, from * bytes));
            case INT16 -> dest.putShort(at, (short) integer(source, from * bytes));
            case INT32 -> dest.putInt(at, (int) integer(source, from * bytes));
            case INT64 -> dest.putLong(at, integer(source, from * bytes));
            case FLOAT32 -> dest.putFloat(at, (float) real(source, from * bytes));
            default -> dest.putDouble(at, real(source, from * bytes));
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private long integer(ByteBuffer source, int at) {
        return switch (this) {
            case BOOL -> source.get(at) == 0 ? 0 : 1;
            case INT8 -> source.get(at);
            case UINT8 -> Byte.toUnsignedLong(source.get(at));
            case INT16 -> source.getShort(at);
            case UINT16 -> source.getChar(at);
            case INT32 -> source.getInt(at);
            case UINT32 -> Integer.toUnsignedLong(source.getInt(at));
            default -> source.getLong(at);
        };
    }

    private double real(ByteBuffer source, int at) {
        return switch (this) {
            case FLOAT16 -> Float.float16ToFloat(source.getShort(at));
            case FLOAT32 -> source.getFloat(at);
            case FLOAT64 -> source.getDouble(at);
            default -> (double) integer(source, at);
        };
    }
}
