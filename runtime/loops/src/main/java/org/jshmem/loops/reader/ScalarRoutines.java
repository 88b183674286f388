package org.jshmem.loops.reader;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The instructions that have no vector form, as methods that compiled code calls for each point. */
public final class ScalarRoutines {
    private ScalarRoutines() {}

    static long quotient(long a, long b) {
        return a / b;
    }

    static long remainder(long a, long b) {
        return a % b;
    }

    static float remainder(float a, float b) {
        return a % b;
    }

    static double remainder(double a, double b) {
        return a % b;
    }

    static long longValue(float value) {
        return (long) value;
    }

    static long longValue(double value) {
        return (long) value;
    }

    static float floatValue(long value) {
        return (float) value;
    }

    static double doubleValue(long value) {
        return (double) value;
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isSame(@Nullable Object a, @Nullable Object b) {
        return a == b;
    }

    static boolean isInstance(@Nullable Object object, Class<?> type) {
        return type.isInstance(object);
    }

    static int length(Object array) {
        return Array.getLength(array);
    }

    public static int intElement(Object array, int index) {
        if (array instanceof int[] ints) {
            return ints[index];
        }
        if (array instanceof boolean[] flags) {
            return flags[index] ? 1 : 0;
        }
        if (array instanceof byte[] bytes) {
            return bytes[index];
        }
        return array instanceof short[] shorts ? shorts[index] : ((char[]) array)[index];
    }

    public static long longElement(Object array, int index) {
        return ((long[]) array)[index];
    }

    public static float floatElement(Object array, int index) {
        return ((float[]) array)[index];
    }

    public static double doubleElement(Object array, int index) {
        return ((double[]) array)[index];
    }

    public static Object objectElement(Object array, int index) {
        return ((Object[]) array)[index];
    }
}
