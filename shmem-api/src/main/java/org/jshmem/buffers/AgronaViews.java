package org.jshmem.buffers;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** Everything that loads Agrona's buffers. */
final class AgronaViews {
    private static final String NEEDED = "jdk.internal.misc";

    private AgronaViews() {}

    static AtomicBuffer of(Supplier<ByteBuffer> pin) {
        if (!JvmFlags.canUse(UnsafeBuffer.class, NEEDED)) {
            throw JvmFlags.missing("Buffers.agrona", JvmFlags.opens(UnsafeBuffer.class, NEEDED));
        }
        return new UnsafeBuffer(pin.get());
    }
}
