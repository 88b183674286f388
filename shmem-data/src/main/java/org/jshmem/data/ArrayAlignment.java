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
    private static final boolean IS_KNOWN = ArrayAlignment.class.getModule().isNativeAccessEnabled();

    static final int LINE_BYTES = 64;

    /** In a shorter array, finding the cache lines would never pay for linking the call that does it. */
    private static final int SHORTEST_ARRAY = 1 << 14;

    /** Linking takes milliseconds, so it waits for the first use. */
    private static final class MemsetCall {
        @SuppressWarnings("restricted")
        static final MethodHandle MEMSET = Linker.nativeLinker()
                .downcallHandle(
                        Linker.nativeLinker().defaultLookup().findOrThrow("memset"),
                        FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_INT, JAVA_LONG),
                        Linker.Option.critical(true));
    }

    /** The collector seldom moves a large array. */
    private static final int USES_PER_CALL = 16;

    private final MemorySegment array;
    private int bytesBeforeLine;
    private int uses;

    ArrayAlignment(MemorySegment array) {
        this.array = array;
    }

    static boolean isWorthFinding(int arrayLength) {
        return IS_KNOWN && arrayLength >= SHORTEST_ARRAY;
    }

    /** How many bytes of the array lately came before the first cache line that starts in it. */
    int bytesBeforeLine() {
        if (uses++ % USES_PER_CALL == 0) {
            bytesBeforeLine = Math.floorMod(-address(), LINE_BYTES);
        }
        return bytesBeforeLine;
    }

    private long address() {
        try {
            return (long) MemsetCall.MEMSET.invokeExact(array, 0, 0L);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call memset", e);
        }
    }
}
