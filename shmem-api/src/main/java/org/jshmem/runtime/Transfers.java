package org.jshmem.runtime;

import java.lang.foreign.MemorySegment;
import org.jshmem.SignalOp;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;

/**
 * Bulk access below the typed arrays. Each method checks the remote side; the caller has checked the local one, which
 * is as {@link LocalBuffers} describes.
 */
public final class Transfers {
    private Transfers() {}

    /** Checks a segment that is to be put, and returns the one to read. */
    public static MemorySegment source(ArrayRange array, long i, MemorySegment source, int pe) {
        return local(array, i, "source", Checks.notNull("source", source), pe);
    }

    /** Checks a segment that is to be filled, and returns the one to write. */
    public static MemorySegment dest(ArrayRange array, long i, MemorySegment dest, int pe) {
        if (Checks.notNull("dest", dest).isReadOnly()) {
            throw new IllegalArgumentException("dest is a read-only segment");
        }
        return local(array, i, "dest", dest, pe);
    }

    private static MemorySegment local(ArrayRange array, long i, String argument, MemorySegment segment, int pe) {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException(argument + " is a segment that has been closed or freed");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalArgumentException(argument + " is a segment that is confined to another thread");
        }
        if (segment.byteSize() % array.width() != 0) {
            throw new IllegalArgumentException(argument + " has " + segment.byteSize()
                    + " bytes, which is not a whole number of " + array.width() + "-byte elements");
        }
        return SegmentAliases.resolve(array, i, argument, segment, pe);
    }

    public static void put(ArrayRange array, long i, Object local, long at, long count, int pe) {
        array.block.checkWritable();
        long offset = remote(array, i, local, at, count, pe);
        array.port.put(pe, offset, local, at, count * array.width());
    }

    public static void putNbi(ArrayRange array, long i, Object local, long at, long count, int pe) {
        array.block.checkWritable();
        long offset = remote(array, i, local, at, count, pe);
        array.port.putNbi(pe, offset, local, at, count * array.width());
    }

    public static void get(ArrayRange array, long i, Object local, long at, long count, int pe) {
        long offset = remote(array, i, local, at, count, pe);
        array.port.get(pe, offset, local, at, count * array.width());
    }

    public static void getNbi(ArrayRange array, long i, Object local, long at, long count, int pe) {
        long offset = remote(array, i, local, at, count, pe);
        array.port.getNbi(pe, offset, local, at, count * array.width());
    }

    public static void putSignal(
            ArrayRange array, long i, Object local, long at, long count, long signal, long value, SignalOp op, int pe) {
        long offset = remoteBesideSignal(array, i, local, at, count, signal, pe);
        array.port.putSignal(pe, offset, local, at, count * array.width(), signal, atomicOp(op), value);
    }

    public static void putSignalNbi(
            ArrayRange array, long i, Object local, long at, long count, long signal, long value, SignalOp op, int pe) {
        long offset = remoteBesideSignal(array, i, local, at, count, signal, pe);
        array.port.putSignalNbi(pe, offset, local, at, count * array.width(), signal, atomicOp(op), value);
    }

    private static long remoteBesideSignal(
            ArrayRange array, long i, Object local, long at, long count, long signal, int pe) {
        array.block.checkWritable();
        long offset = remote(array, i, local, at, count, pe);
        if (Checks.overlap(offset, count * array.width(), signal, Long.BYTES)) {
            throw new IllegalArgumentException("the signal lies within the " + count + " elements that are put");
        }
        return offset;
    }

    private static AtomicOp atomicOp(SignalOp op) {
        return Checks.notNull("op", op) == SignalOp.SET ? AtomicOp.SET : AtomicOp.ADD;
    }

    public static void putStrided(
            ArrayRange array,
            long i,
            long stride,
            Object local,
            long at,
            long localStride,
            long blockSize,
            long blocks,
            int pe) {
        array.block.checkWritable();
        long offset = remote(array, i, stride, local, at, localStride, blockSize, blocks, pe);
        Port port = array.port;
        int width = array.width();
        MemorySegment direct = blockSize == 1 ? port.direct(pe) : null;
        for (long b = 0; b < blocks && blockSize > 0; b++) {
            long to = offset + b * stride * width;
            long from = at + b * localStride * width;
            if (direct != null) {
                WordAccess.store(direct, to, width, LocalBuffers.load(local, from, width));
            } else {
                port.put(pe, to, local, from, blockSize * width);
            }
        }
    }

    public static void getStrided(
            ArrayRange array,
            long i,
            long stride,
            Object local,
            long at,
            long localStride,
            long blockSize,
            long blocks,
            int pe) {
        long offset = remote(array, i, stride, local, at, localStride, blockSize, blocks, pe);
        Port port = array.port;
        int width = array.width();
        MemorySegment direct = blockSize == 1 ? port.direct(pe) : null;
        for (long b = 0; b < blocks && blockSize > 0; b++) {
            long from = offset + b * stride * width;
            long to = at + b * localStride * width;
            if (direct != null) {
                LocalBuffers.store(local, to, width, WordAccess.load(direct, from, width));
            } else if (b < blocks - 1) {
                port.getNbi(pe, from, local, to, blockSize * width);
            } else {
                port.getAndCompleteEarlierGets(pe, from, local, to, blockSize * width);
            }
        }
    }

    /** The heap offset of a checked remote range. */
    private static long remote(ArrayRange array, long i, Object local, long at, long count, int pe) {
        long offset = array.offsetOf("i", i, count);
        long bytes = count * array.width();
        if (at != offset && Checks.overlap(offset, bytes, at, bytes) && isOwnHeap(array, local, pe)) {
            throw overlapping();
        }
        return offset;
    }

    /** The same for strided blocks. */
    private static long remote(
            ArrayRange array,
            long i,
            long stride,
            Object local,
            long at,
            long localStride,
            long blockSize,
            long blocks,
            int pe) {
        long offset = array.offsetOf("i", i, Checks.span("stride", stride, blockSize, blocks));
        boolean same = offset == at && (stride == localStride || blocks == 1);
        if (isOwnHeap(array, local, pe)
                && !same
                && Checks.stridedOverlap(offset, stride, at, localStride, blockSize, blocks, array.width())) {
            throw overlapping();
        }
        return offset;
    }

    /** Whether both sides of a transfer lie in this PE's heap. It also checks the PE. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isOwnHeap(ArrayRange array, Object local, int pe) {
        return array.port.worldPe(pe) == array.block.pe.job.rank() && local == array.memory;
    }

    private static IllegalArgumentException overlapping() {
        return new IllegalArgumentException("source and dest overlap in part, and the target is this PE");
    }
}
