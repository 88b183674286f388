package org.jshmem.memheap;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Asks Linux 6.1 or later to move pages into huge ones. Only a PE that commits a whole huge page loads this class. */
final class PageCollapser {
    static final long HUGE_PAGE = 2 << 20;

    private static final int MADV_COLLAPSE = 25;

    @SuppressWarnings("restricted")
    private static final MethodHandle MADVISE = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("madvise"),
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_INT));

    private PageCollapser() {}

    /** A kernel that refuses, or has no huge page free, leaves the memory as it is. */
    static void collapse(MemorySegment committed) {
        try {
            var _ = (int) MADVISE.invokeExact(committed.address(), committed.byteSize(), MADV_COLLAPSE);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call madvise", e);
        }
    }
}
