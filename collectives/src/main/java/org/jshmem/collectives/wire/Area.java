package org.jshmem.collectives.wire;

import org.jshmem.memheap.Region;

/** A stretch of scratch space. It starts within the group's block, and moves to the pool when a call needs more. */
final class Area {
    private final Region pool;
    private final long home;
    private long offset;
    private long capacity;

    Area(Seat seat, int index) {
        this.pool = seat.member().heap().pool();
        this.home = seat.block(seat.rank()) + seat.layout().area(index);
        this.offset = home;
        this.capacity = seat.layout().areaBytes();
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
