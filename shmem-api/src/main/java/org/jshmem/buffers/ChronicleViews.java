package org.jshmem.buffers;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import net.openhft.chronicle.core.io.ReferenceOwner;

/** Everything that loads Chronicle, which takes a noticeable time. */
final class ChronicleViews {
    private static final String NEEDED = "sun.nio.ch";

    /** The module through which Chronicle calls the C library. */
    private static final String NATIVE_CALLER = "org.jnrproject.jffi";

    private ChronicleViews() {}

    static Bytes<?> of(Supplier<ByteBuffer> pin) {
        Class<?> core = ReferenceOwner.class;
        if (!JvmFlags.canUse(core, NEEDED)) {
            // Without the others it works, but prints warnings.
            throw JvmFlags.missing(
                    "Buffers.chronicle",
                    JvmFlags.opens(core, NEEDED, "java.lang", "java.lang.reflect", "jdk.internal.ref")
                            + " --sun-misc-unsafe-memory-access=allow --enable-native-access="
                            + (core.getModule().isNamed() ? NATIVE_CALLER : "ALL-UNNAMED"));
        }
        ByteBuffer memory = pin.get();
        if (memory.capacity() == 0) {
            // An empty mapping has the address 0, which Chronicle refuses.
            memory = ByteBuffer.allocateDirect(0);
        }
        // Chronicle's PointerBytesStore would take more than 2 GiB, but does not check its bounds.
        BytesStore<?, ?> store = BytesStore.follow(memory);
        try {
            return store.bytesForWrite();
        } finally {
            store.release(ReferenceOwner.INIT);
        }
    }
}
