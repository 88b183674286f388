package org.jshmem.collectives.messaging;

import org.jshmem.memheap.HeapRegion;

/** A stretch of scratch space. It starts within the group's block, and moves to the pool when a call needs more. */
final class ScratchArea {
    private final HeapRegion pool;
    private final long home;
    private long offset;
    private long capacity;

    ScratchArea(GroupMember member, int index) {
        this.pool = member.environment().heap().pool();
        this.home = member.block(member.rank()) + member.layout().area(index);
        this.offset = home;
        this.capacity = member.layout().areaBytes();
    }

    /** The offset of at least so many bytes. What the area held is lost if it has to grow. */
    long take(long bytes) {
        if (bytes > capacity) {
            release();
            long larger = Long.highestOneBit(2 * bytes - 1);
            offset = pool.allocate(larger, Long.BYTES);
            capacity = larger;
        }
        return offset;
    }

    void release() {
        if (offset != home) {
            pool.free(offset);
        }
        offset = home;
        capacity = 0;
    }
}
