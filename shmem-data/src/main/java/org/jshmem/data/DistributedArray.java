package org.jshmem.data;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.LongFunction;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricArray;
import org.jshmem.data.files.NpyFile;
import org.jshmem.internal.CompoundCall;
import org.jspecify.annotations.Nullable;

/**
 * One long array, dealt out to all PEs in blocks. Each PE in turn gets {@code length / nPes} elements, rounded up, until
 * none are left; so arrays of one length are dealt alike. OpenSHMEM has no counterpart.
 *
 * <p>One-sided methods are thread-safe, and complete as those of a {@link SymmetricArray} do. Collective methods begin and
 * end with a barrier, so they include every PE's earlier puts and adds. If PEs make different ones, or on different
 * arrays, all throw CollectiveMismatchException. One that an interrupt ends has changed nothing, and may be made again.
 * An index out of range throws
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

    /** How many arrays each PE has made. That numbers an array alike on all PEs. */
    private static final Map<Shmem, Long> CREATED = Collections.synchronizedMap(new WeakHashMap<>());

    final Shmem shmem;
    final BlockDistribution blocks;
    private final SymmetricArray memory;
    private final int width;
    private final long start;
    private final long end;
    private final long number;
    private volatile boolean freed;

    /** The call of {@code fill} that is running. Only its own thread acts on it, so it need not be volatile. */
    private @Nullable ArrayFill fill;

    /** The thread that is in {@code accumulate}, whose plain adds would lose those of any other. */
    volatile @Nullable Thread accumulating;

    /** Whether the program has this PE's elements as a symmetric array, whose use this class cannot see. */
    private volatile boolean localTaken;

    DistributedArray(Shmem shmem, BlockDistribution blocks, SymmetricArray memory, int width) {
        this.shmem = shmem;
        this.blocks = blocks;
        this.memory = memory;
        this.width = width;
        this.start = blocks.start(shmem.myPe());
        this.end = blocks.end(shmem.myPe());
        this.number = CREATED.merge(shmem, 1L, Long::sum);
    }

    /** Collective: has the array made, once all PEs are known to ask for the same one. */
    static <A extends DistributedArray> A create(Shmem shmem, Class<A> type, long length, LongFunction<A> allocate) {
        String name = type.getSimpleName() + ".create";
        try (CompoundCall call = new CompoundCall(
                        Objects.requireNonNull(shmem, "shmem").world(), name, name + "(length " + length + ")", length)
                .open()) {
            call.awaitAllPes();
            if (length < 0) {
                throw new IllegalArgumentException("length " + length + " is negative");
            }
            return allocate.apply(length);
        }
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
        prepareCollective();
        NpyFile.write(shmem.world(), path, this, subject(), number);
    }

    /** Releases the array on all PEs. Collective. */
    public final void free() {
        try (CompoundCall _ = begin(describe("free"))) {
            memory.free();
            freed = true;
            freeBuffers();
        }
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

    /** Collective: sets each chunk to what the program's function gives. The program gets its own exception back. */
    final void fillChunks(ArrayFill.ChunkSource source) {
        try (CompoundCall call = begin(describe("fill"));
                ArrayFill running = new ArrayFill(this, source)) {
            fill = running;
            try {
                running.run(call);
            } finally {
                fill = null;
            }
        }
    }

    /** Runs work on every PE. One on which it fails gets its own exception back, and the others a ShmemException. */
    static void onEveryPe(CompoundCall call, String task, CompoundCall.LocalWork work) {
        try {
            call.onEveryPe(task, work);
        } catch (ShmemException e) {
            switch (e.getCause()) {
                case RuntimeException own -> throw own;
                case Error own -> throw own;
                case null, default -> throw e;
            }
        }
    }

    /** Collective: releases what was kept between calls. */
    abstract void freeBuffers();

    /** Copies the start of the {@link #chunk} to this PE's elements. */
    abstract void storeChunk(long offset, int count);

    /** The Java array through which collective calls pass this PE's elements. */
    abstract MemorySegment chunk();

    final int elementBytes() {
        return width;
    }

    final boolean isLocalTaken() {
        return localTaken;
    }

    final void takeLocal() {
        checkLive();
        if (!localTaken) {
            ArrayFill running = fill;
            if (running != null) {
                running.checkFirstUseOfLocal();
            }
            localTaken = true;
        }
    }

    /** One of this array's collective calls, which may be kept. */
    final CompoundCall describe(String method) {
        return new CompoundCall(
                shmem.world(), getClass().getSimpleName() + "." + method, method + "() of " + subject(), number);
    }

    /** Opens a collective call, and returns once all PEs are in it and their earlier puts and adds are complete. */
    final CompoundCall begin(CompoundCall call) {
        prepareCollective();
        call.open();
        try {
            call.awaitAllPes();
            return call;
        } catch (RuntimeException | Error e) {
            call.close();
            throw e;
        }
    }

    /** The owner of an element that is about to be read or written. */
    final int ownerForAccess(long i) {
        int pe = owner(i);
        checkNotAccumulating();
        checkAccess(i);
        return pe;
    }

    final void checkLive() {
        if (freed) {
            throw new IllegalStateException("this " + this + " has been freed");
        }
    }

    /** Checks a range of this array, and the range of a Java array that it is copied to or from. */
    final void checkRange(long i, long count, int index, int javaLength) {
        checkLive();
        checkNotAccumulating();
        Objects.checkFromIndexSize(i, count, blocks.length);
        Objects.checkFromIndexSize(index, count, javaLength);
        if (count > 0) {
            checkAccess(i);
            checkAccess(i + count - 1);
        }
    }

    /** Checks that there are so many indices, and that the named argument has an element for each. */
    final void checkCount(long[] indices, int count, String argument, int javaLength) {
        checkLive();
        checkNotAccumulating();
        Objects.checkFromIndexSize(0, count, Objects.requireNonNull(indices, "indices").length);
        if (javaLength < count) {
            throw new IndexOutOfBoundsException(
                    argument + " has " + javaLength + " elements, but there are " + count + " indices");
        }
    }

    /** Checks that, and the indices themselves. */
    final void checkIndices(long[] indices, int count, String argument, int javaLength) {
        checkCount(indices, count, argument, javaLength);
        blocks.check(indices, 0, count);
        for (int k = 0; fill != null && k < count; k++) {
            checkAccess(indices[k]);
        }
    }

    private void checkNotAccumulating() {
        Thread other = accumulating;
        if (other != null && !other.equals(Thread.currentThread())) {
            throw new IllegalStateException("another thread is in accumulate on this " + this
                    + ", which adds without atomics. Wait for it to return, or use addAll in its place.");
        }
    }

    private void checkAccess(long i) {
        ArrayFill running = fill;
        if (running != null) {
            running.checkAccess(i);
        }
    }

    private void prepareCollective() {
        checkLive();
        ArrayFill running = fill;
        if (running != null) {
            running.checkCollective();
        }
        shmem.world().checkCollectiveAllowed();
        shmem.quiet();
    }

    private String subject() {
        return "distributed array no. " + number + " (" + blocks.length + " " + elementType() + "s)";
    }

    private MemorySegment run(long i, long bytes) {
        Objects.checkFromIndexSize(i - start, bytes / width, end - start);
        return memory.localSegment().asSlice((i - start) * width, bytes);
    }
}
