package org.jshmem.frames;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/** Any thread may receive a get's data, but only the caller may write to a confined segment. So it goes through an array. */
public final class ConfinedGets {
    private static final int BOUNCE_BYTES = 1 << 20;

    /** Never started: a segment that it may not access is confined to one thread. */
    private static final Thread OTHER_THREAD = Thread.ofPlatform()
            .inheritInheritableThreadLocals(false)
            .name("jshmem-other")
            .unstarted(() -> {});

    private final AtomicReference<byte @Nullable []> spareBounce = new AtomicReference<>();

    public static boolean isConfined(Object local) {
        return local instanceof MemorySegment segment && !segment.isAccessibleBy(OTHER_THREAD);
    }

    /** Returns with the data in place. */
    public void get(Endpoint endpoint, int pe, long offset, MemorySegment dest, long at, long bytes) {
        byte[] bounce = spareBounce.getAndSet(null);
        if (bounce == null || bounce.length < Math.min(bytes, BOUNCE_BYTES)) {
            bounce = new byte[(int) Math.min(bytes, BOUNCE_BYTES)];
        }
        for (long done = 0; done < bytes; done += bounce.length) {
            long piece = Math.min(bounce.length, bytes - done);
            endpoint.get(pe, offset + done, bounce, 0, piece);
            LocalBuffers.read(bounce, 0, dest, at + done, piece);
        }
        spareBounce.set(bounce);
    }
}
