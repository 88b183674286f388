package org.jshmem.transport.ofi;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Up to 64 operations with buffers of one size. Thread-safe. */
final class OperationPool {
    /** The size of a struct fi_context2. */
    private static final int CONTEXT_BYTES = 64;

    final int bufferBytes;

    /** What libfabric needs with any of the buffers. */
    final long descriptor;

    final Fabric.Registration registration;

    private final FabricOperation[] operations;
    private final long contexts;
    private final AtomicLong taken = new AtomicLong();

    OperationPool(Fabric fabric, int count, int bufferBytes) {
        MemorySegment buffers = fabric.allocate((long) count * bufferBytes);
        this.bufferBytes = bufferBytes;
        this.registration = fabric.register(buffers.address(), buffers.byteSize(), false);
        this.descriptor = registration.descriptor();
        this.contexts = fabric.allocate((long) count * CONTEXT_BYTES).address();
        this.operations = new FabricOperation[count];
        for (int i = 0; i < count; i++) {
            operations[i] = new FabricOperation(
                    this,
                    1L << i,
                    contexts + (long) i * CONTEXT_BYTES,
                    buffers.asSlice((long) i * bufferBytes, bufferBytes));
        }
    }

    /** The first free one, whose buffer a cache may still hold, or null. */
    @Nullable
    FabricOperation tryTake() {
        while (true) {
            long bits = taken.get();
            int index = Long.numberOfTrailingZeros(~bits);
            if (index >= operations.length) {
                return null;
            }
            if (taken.compareAndSet(bits, bits | (1L << index))) {
                return operations[index];
            }
        }
    }

    void giveBack(FabricOperation operation) {
        taken.getAndAdd(-operation.bit);
    }

    boolean isIdle() {
        return taken.get() == 0;
    }

    /** The operation with this context, if it is one of this pool's. */
    @Nullable
    FabricOperation find(long context) {
        long index = Math.floorDiv(context - contexts, CONTEXT_BYTES);
        return index >= 0 && index < operations.length ? operations[(int) index] : null;
    }

    /** The peer of an owner's unfinished operation with at most this serial number, or -1. A peer of -1 means any. */
    @SuppressWarnings("ReferenceEquality")
    int findUnfinished(Object owner, int peer, long lastSerial) {
        for (long bits = taken.get(); bits != 0; bits &= bits - 1) {
            FabricOperation operation = operations[Long.numberOfTrailingZeros(bits)];
            if (operation.owner == owner && operation.serial <= lastSerial && (peer < 0 || operation.peer == peer)) {
                return operation.peer;
            }
        }
        return -1;
    }
}
