package org.jshmem.data;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.jshmem.Checkpoint;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricArray;
import org.jshmem.Team;

/**
 * One long array, dealt out to all PEs in blocks. Each PE in turn gets {@code length / nPes} elements, rounded up, until
 * none are left; so arrays of one length are dealt alike. OpenSHMEM has no counterpart.
 *
 * <p>One-sided methods are thread-safe, and complete as those of a {@link SymmetricArray} do. Collective methods begin and
 * end with a barrier, so they include every PE's earlier puts and adds. An index out of range throws
 * IndexOutOfBoundsException, and a use of the elements after {@link #free} IllegalStateException, before any data moves.
 */
public abstract sealed class DistributedArray implements Checkpoint.Distributed
        permits DistributedByteArray,
                DistributedShortArray,
                DistributedIntArray,
                DistributedLongArray,
                DistributedFloatArray,
                DistributedDoubleArray {
    /** How many of its own elements a PE handles at a time, in a Java array. */
    static final int CHUNK = 1024;

    final Shmem shmem;
    final BlockDistribution blocks;
    private final SymmetricArray memory;
    private final int width;
    private final long start;
    private final long end;
    private volatile boolean freed;

    DistributedArray(Shmem shmem, BlockDistribution blocks, SymmetricArray memory, int width) {
        this.shmem = shmem;
        this.blocks = blocks;
        this.memory = memory;
        this.width = width;
        this.start = blocks.start(shmem.myPe());
        this.end = blocks.end(shmem.myPe());
    }

    /** Collective. Lengths that differ might give blocks of one length, which malloc would accept. */
    static BlockDistribution deal(Shmem shmem, long length) {
        Objects.requireNonNull(shmem, "shmem").barrierAll();
        long[] extremes = {length, ~length};
        shmem.world().reduce(ReduceOp.MAX, extremes);
        if (extremes[0] != ~extremes[1]) {
            throw new CollectiveMismatchException("the PEs create a distributed array with lengths from " + ~extremes[1]
                    + " to " + extremes[0] + ", but all must give the length of the whole array");
        }
        if (length < 0) {
            throw new IllegalArgumentException("length " + length + " is negative");
        }
        return new BlockDistribution(length, shmem.nPes());
    }

    /** {@return the number of elements on all PEs together} */
    public final long length() {
        return blocks.length;
    }

    /**
     * Finds whose an element is.
     *
     * @param i the element
     * @return the PE that holds it
     */
    public final int owner(long i) {
        return blocks.owner(Objects.checkIndex(i, blocks.length));
    }

    /** {@return the index of this PE's first element} */
    public final long start() {
        return start;
    }

    /** {@return the index after this PE's last element} It equals {@link #start} if this PE has none. */
    public final long end() {
        return end;
    }

    /**
     * Writes the array as one NumPy file, whole or not at all. Each PE writes its own part. Collective.
     *
     * @param path the same file on all PEs
     * @throws ShmemException on all PEs, if one cannot write; an earlier file then stays as it was
     */
    public final void writeNpy(Path path) {
        NpyFile.write(begin(), path, this);
    }

    /** Releases the array on all PEs. Collective. */
    public final void free() {
        checkLive();
        memory.free();
        freed = true;
    }

    @Override
    public final boolean isFreed() {
        return freed;
    }

    @Override
    public final long[] shape() {
        return new long[] {blocks.length};
    }

    @Override
    public final long[] boxStart() {
        return new long[] {start};
    }

    @Override
    public final long[] boxEnd() {
        return new long[] {end};
    }

    @Override
    public final void copyRunTo(long[] first, MemorySegment dest) {
        dest.copyFrom(run(first[0], dest.byteSize()));
    }

    @Override
    public final void copyRunFrom(long[] first, MemorySegment source) {
        run(first[0], source.byteSize()).copyFrom(source);
    }

    @Override
    public final String toString() {
        return "distributed array of " + blocks.length + " " + elementType() + "s";
    }

    /** Fills a new array from a file, and frees it if that fails. */
    final void load(Path path) {
        try {
            NpyFile.read(shmem.world(), path, this);
        } catch (ShmemException e) {
            free();
            throw e;
        }
    }

    /** Collective: calls the program's code with the local index of each chunk. It gets its own exception back. */
    final void fillChunks(LongConsumer filler) {
        Team world = begin();
        try {
            JointStep.run(world, "fill a " + this, () -> {
                for (long i = 0; i < end - start; i += CHUNK) {
                    filler.accept(i);
                }
                shmem.quiet();
            });
        } catch (ShmemException e) {
            switch (e.getCause()) {
                case RuntimeException own -> throw own;
                case Error own -> throw own;
                case null, default -> throw e;
            }
        }
    }

    /** The barrier with which a collective call begins. */
    final Team begin() {
        checkLive();
        shmem.barrierAll();
        return shmem.world();
    }

    final void checkLive() {
        if (freed) {
            throw new IllegalStateException("this " + this + " has been freed");
        }
    }

    /** Checks a range of this array, and the range of a Java array that it is copied to or from. */
    final void checkRange(long i, long count, int index, int javaLength) {
        checkLive();
        Objects.checkFromIndexSize(i, count, blocks.length);
        Objects.checkFromIndexSize(index, count, javaLength);
    }

    /** Checks the first indices, and that the named argument has an element for each. */
    final void checkIndices(long[] indices, int count, String argument, int javaLength) {
        checkLive();
        Objects.checkFromIndexSize(0, count, Objects.requireNonNull(indices, "indices").length);
        if (javaLength < count) {
            throw new IndexOutOfBoundsException(
                    argument + " has " + javaLength + " elements, but there are " + count + " indices");
        }
        blocks.check(indices, count);
    }

    private MemorySegment run(long i, long bytes) {
        Objects.checkFromIndexSize(i - start, bytes / width, end - start);
        return memory.localSegment().asSlice((i - start) * width, bytes);
    }
}
