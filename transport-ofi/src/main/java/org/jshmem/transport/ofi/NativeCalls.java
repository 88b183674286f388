package org.jshmem.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;
import org.jshmem.mca.errors.Throwables;

/**
 * Calls C functions and reads C structs, with pointers as longs, so that nothing is allocated.
 *
 * <p>One handle serves every function. On 64-bit Linux each integer or pointer takes one register or stack word, and a
 * function ignores the arguments that it does not declare. The result of one that returns an int must be cast to int.
 */
@SuppressWarnings("restricted")
final class NativeCalls {
    private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(
                    JAVA_LONG, Collections.nCopies(9, JAVA_LONG).toArray(new MemoryLayout[0])));

    private NativeCalls() {}

    /** A function of the C library. */
    static MemorySegment libc(String name) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(name);
    }

    /** The function in a slot of one of an object's tables. Both numbers are byte offsets. */
    static MemorySegment method(long object, int table, int slot) {
        return MemorySegment.ofAddress(getLong(getLong(object + table) + slot));
    }

    static long call(MemorySegment function, long a) {
        return call(function, a, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    static long call(MemorySegment function, long a, long b, long c) {
        return call(function, a, b, c, 0, 0, 0, 0, 0, 0);
    }

    static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        return call(function, a, b, c, d, e, f, 0, 0, 0);
    }

    static long call(MemorySegment function, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g, h, i);
        } catch (Throwable problem) {
            throw Throwables.rethrow(problem);
        }
    }

    /** A copy that C code may free. */
    static long duplicate(String text) {
        try (Arena arena = Arena.ofConfined()) {
            return call(libc("strdup"), arena.allocateFrom(text).address());
        }
    }

    static long getLong(long address) {
        return ALL.get(JAVA_LONG, address);
    }

    static int getInt(long address) {
        return ALL.get(JAVA_INT, address);
    }

    /** Empty for a null pointer. */
    static String getString(long address) {
        return address == 0 ? "" : ALL.getString(address);
    }

    static void setLong(long address, long value) {
        ALL.set(JAVA_LONG, address, value);
    }

    static void setInt(long address, int value) {
        ALL.set(JAVA_INT, address, value);
    }
}
