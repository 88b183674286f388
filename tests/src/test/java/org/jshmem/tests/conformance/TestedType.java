package org.jshmem.tests.conformance;

import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.LongStream;
import org.jshmem.Shmem;

/** The element types. Tests hold values of any of them as longs. */
enum TestedType {
    BYTE(byte.class, 1),
    SHORT(short.class, 2),
    INT(int.class, 4),
    LONG(long.class, 8),
    FLOAT(float.class, 4),
    DOUBLE(double.class, 8);

    static final List<TestedType> ALL = List.of(values());
    static final List<TestedType> ATOMIC = List.of(INT, LONG, FLOAT, DOUBLE);
    static final List<TestedType> INTEGERS = List.of(BYTE, SHORT, INT, LONG);
    static final List<TestedType> WAITABLE = List.of(SHORT, INT, LONG);
    static final List<TestedType> WORDS = List.of(INT, LONG);

    final Class<?> primitive;
    final int bytes;

    TestedType(Class<?> primitive, int bytes) {
        this.primitive = primitive;
        this.bytes = bytes;
    }

    Typed malloc(Shmem shmem, long length) {
        return new Typed(
                this,
                switch (this) {
                    case BYTE -> shmem.mallocByte(length);
                    case SHORT -> shmem.mallocShort(length);
                    case INT -> shmem.mallocInt(length);
                    case LONG -> shmem.mallocLong(length);
                    case FLOAT -> shmem.mallocFloat(length);
                    case DOUBLE -> shmem.mallocDouble(length);
                });
    }

    /** A Java array of this type. */
    Object array(long... values) {
        Object array = Array.newInstance(primitive, values.length);
        for (int i = 0; i < values.length; i++) {
            Array.set(array, i, box(primitive, values[i]));
        }
        return array;
    }

    static long[] longs(Object array) {
        return LongStream.range(0, Array.getLength(array))
                .map(i -> ((Number) Array.get(array, (int) i)).longValue())
                .toArray();
    }

    static Object box(Class<?> primitive, long value) {
        return switch (primitive.getName()) {
            case "byte" -> Byte.valueOf((byte) value);
            case "short" -> Short.valueOf((short) value);
            case "int" -> Integer.valueOf((int) value);
            case "float" -> Float.valueOf((float) value);
            case "double" -> Double.valueOf((double) value);
            default -> Long.valueOf(value);
        };
    }
}
