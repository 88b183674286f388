package org.jshmem.data;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jshmem.internal.CompoundCall;
import org.jspecify.annotations.Nullable;

/**
 * One PE's part in one call of a distributed array's {@code fill}. It stores each chunk as soon as it is computed, so it
 * refuses a function that uses other elements, which would be old or new by chance. It cannot see accesses through
 * {@code local()}, so once the program has that view it holds all values back until every PE has computed its own.
 */
final class ArrayFill implements AutoCloseable {
    @FunctionalInterface
    interface ChunkSource {
        /** Computes elements into the array's chunk, and calls {@link #at} for the index of each. */
        void compute(ArrayFill fill, long first, int count);
    }

    private final DistributedArray array;
    private final ChunkSource source;
    private final Thread thread = Thread.currentThread();
    private final Arena arena = Arena.ofConfined();
    private @Nullable MemorySegment heldBack;
    private long stored;
    private long index;

    ArrayFill(DistributedArray array, ChunkSource source) {
        this.array = array;
        this.source = source;
    }

    /** Collective. */
    void run(CompoundCall call) {
        DistributedArray.onEveryPe(call, "fill a " + array, this::computeAll);
        for (; heldBack != null && stored < size(); stored += count(stored)) {
            MemorySegment.copy(heldBack, bytes(stored), array.chunk(), 0, bytes(count(stored)));
            array.storeChunk(stored, count(stored));
        }
        array.shmem.barrierAll();
    }

    /** Notes the element that the function is about to compute, and returns it. */
    long at(long i) {
        index = i;
        return i;
    }

    void checkAccess(long i) {
        if (i != index) {
            refuse("uses element " + i + " while it computes element " + index
                    + ". Other elements may be old or new, so fill a second array from this one.");
        }
    }

    void checkCollective() {
        refuse("makes a collective call on that array. Make that call before fill, and use its result.");
    }

    void checkFirstUseOfLocal() {
        if (stored > 0) {
            refuse("calls local() when some elements are new already. Call local() before fill.");
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    private void computeAll() {
        for (long offset = 0; offset < size(); offset += count(offset)) {
            source.compute(this, array.start() + offset, count(offset));
            if (array.isLocalTaken()) {
                heldBack = heldBack == null ? arena.allocate(bytes(size())) : heldBack;
                MemorySegment.copy(array.chunk(), 0, heldBack, bytes(offset), bytes(count(offset)));
            } else {
                array.storeChunk(offset, count(offset));
                stored += count(offset);
            }
        }
    }

    private void refuse(String deed) {
        if (Thread.currentThread().equals(thread)) {
            throw new IllegalStateException("the function given to fill of a " + array + " " + deed);
        }
    }

    private long size() {
        return array.end() - array.start();
    }

    private int count(long offset) {
        return (int) Math.min(DistributedArray.CHUNK, size() - offset);
    }

    private long bytes(long elements) {
        return elements * array.elementBytes();
    }
}
