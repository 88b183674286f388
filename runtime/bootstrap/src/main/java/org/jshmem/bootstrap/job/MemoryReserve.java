package org.jshmem.bootstrap.job;

import org.jspecify.annotations.Nullable;

/** Java heap that is set aside, so that a PE whose heap is full can still say so. It is static, as the heap is. */
public final class MemoryReserve {
    /** G1 hands out whole regions: about this many to a heap, each of 1 to 32 MiB. */
    private static final int REGIONS = 2048;
    /** The API's class that releases the reserve. Loading a class takes heap, so that cannot wait for the failure. */
    private static final String REPORTER = "org.jshmem.FaultTranslator";

    @SuppressWarnings("UnusedVariable") // It only occupies memory.
    private static volatile byte @Nullable [] reserve;

    private MemoryReserve() {}

    public static void hold() {
        if (reserve == null) {
            reserve = new byte[Math.clamp(Runtime.getRuntime().maxMemory() / REGIONS, 1 << 20, 32 << 20)];
        }
        try {
            Class.forName(REPORTER);
        } catch (ClassNotFoundException _) {
            // This module is used without the API.
        }
    }

    /** Allocates nothing. */
    public static void release() {
        reserve = null;
    }
}
