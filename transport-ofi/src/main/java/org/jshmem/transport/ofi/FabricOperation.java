package org.jshmem.transport.ofi;

import java.lang.foreign.MemorySegment;
import org.jshmem.frames.GetDestinations;
import org.jspecify.annotations.Nullable;

/** What one send, receive, read or write needs until its completion comes. It is used again and again. */
final class FabricOperation {
    final OperationPool pool;

    /** Its bit in the pool. */
    final long bit;

    /** The address of memory that the provider may use meanwhile, by which the completion names this operation. */
    final long context;

    /** Registered memory of its own. */
    final MemorySegment buffer;

    // A thread that waits reads these three at any time. The owner is written last, and is cleared when all is done.
    volatile int peer;
    volatile long serial;
    volatile @Nullable Object owner;

    /** For a read into the buffer, where its bytes belong, and what stores them there. */
    @Nullable
    Object local;

    long at;

    @Nullable
    GetDestinations destinations;

    /** The length of a read, or of a received message. */
    int bytes;

    FabricOperation(OperationPool pool, long bit, long context, MemorySegment buffer) {
        this.pool = pool;
        this.bit = bit;
        this.context = context;
        this.buffer = buffer;
    }

    void release() {
        local = null;
        destinations = null;
        owner = null;
        pool.giveBack(this);
    }
}
