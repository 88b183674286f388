package org.jshmem.data;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Finds where a Java array lies among the cache lines, which Java does not tell. A {@code memset} of no bytes returns
 * the address. The collector may move the array at any time, so the answer may affect only speed.
 */
final class ArrayAlignment {
    /** Without native access the JVM would print a warning. */
    static final boolean IS_KNOWN = ArrayAlignment.class.getModule().isNativeAccessEnabled();

    private static final int LINE_BYTES = 64;

    /** Linking takes milliseconds, so it waits for the first use. */
    private static final class MemsetCall {
        @SuppressWarnings("restricted")
        static final MethodHandle MEMSET = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("memset"),
                        FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, JAVA_LONG),
                        Linker.Option.critical(true));
    }

    private ArrayAlignment() {}

    /** The least index of an array of doubles that starts a cache line. */
    static int firstOnLine(MemorySegment doubles) {
        try {
            return Math.floorMod(-(long) MemsetCall.MEMSET.invokeExact(doubles, 0, 0L), LINE_BYTES) / Double.BYTES;
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call memset", e);
        }
    }
}
