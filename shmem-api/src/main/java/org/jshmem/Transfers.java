package org.jshmem;

import java.lang.foreign.MemorySegment;
import org.jshmem.mca.Fault;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Locals;
import org.jshmem.spml.Port;
import org.jshmem.spml.Words;

/**
 * Bulk access below the typed arrays. Each method checks the remote side; the caller has checked the local one, which
 * is as {@link Locals} describes.
 */
final class Transfers {
    private Transfers() {}

    static long elements(SymmetricArray array, String argument, MemorySegment segment) {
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
        return segment.byteSize() / array.width();
    }

    static long writableElements(SymmetricArray array, MemorySegment dest) {
        if (dest.isReadOnly()) {
            throw new IllegalArgumentException("dest is a read-only segment");
        }
        return elements(array, "dest", dest);
    }

    static void put(SymmetricArray array, long i, Object local, long at, long count, int pe) {
        long offset = remote(array, i, local, at, count, pe);
        try {
            array.port.put(pe, offset, local, at, count * array.width());
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void get(SymmetricArray array, long i, Object local, long at, long count, int pe) {
        long offset = remote(array, i, local, at, count, pe);
        try {
            array.port.get(pe, offset, local, at, count * array.width());
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void getNbi(SymmetricArray array, long i, Object local, long at, long count, int pe) {
        long offset = remote(array, i, local, at, count, pe);
        try {
            array.port.getNbi(pe, offset, local, at, count * array.width());
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void putSignal(
            SymmetricArray array,
            long i,
            Object local,
            long at,
            long count,
            long signal,
            long value,
            SignalOp op,
            int pe) {
        long offset = remote(array, i, local, at, count, pe);
        long bytes = count * array.width();
        if (Checks.overlap(offset, bytes, signal, Long.BYTES)) {
            throw new IllegalArgumentException("the signal lies within the " + count + " elements that are put");
        }
        AtomicOp update = op.equals(SignalOp.SET) ? AtomicOp.SET : AtomicOp.ADD;
        try {
            array.port.putSignal(pe, offset, local, at, bytes, signal, update, value);
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void putStrided(
            SymmetricArray array,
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
        try {
            for (long b = 0; b < blocks && blockSize > 0; b++) {
                long to = offset + b * stride * width;
                long from = at + b * localStride * width;
                if (direct != null) {
                    Words.store(direct, to, width, Locals.load(local, from, width));
                } else {
                    port.put(pe, to, local, from, blockSize * width);
                }
            }
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    static void getStrided(
            SymmetricArray array,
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
        try {
            for (long b = 0; b < blocks && blockSize > 0; b++) {
                long from = offset + b * stride * width;
                long to = at + b * localStride * width;
                if (direct != null) {
                    Locals.store(local, to, width, Words.load(direct, from, width));
                } else if (b < blocks - 1) {
                    port.getNbi(pe, from, local, to, blockSize * width);
                } else {
                    // Gets complete in order, so the last one's round trip serves for all.
                    port.get(pe, from, local, to, blockSize * width);
                }
            }
        } catch (Fault fault) {
            throw array.block.pe.translate(fault);
        }
    }

    /** The heap offset of a checked remote range. */
    private static long remote(SymmetricArray array, long i, Object local, long at, long count, int pe) {
        long offset = array.offsetOf("i", i, count);
        long bytes = count * array.width();
        if (at != offset && Checks.overlap(offset, bytes, at, bytes) && isOwnHeap(array, local, pe)) {
            throw overlapping();
        }
        return offset;
    }

    /** The same for strided blocks. */
    private static long remote(
            SymmetricArray array,
            long i,
            long stride,
            Object local,
            long at,
            long localStride,
            long blockSize,
            long blocks,
            int pe) {
        long offset = array.offsetOf("i", i, Checks.span("stride", stride, blockSize, blocks));
        if (isOwnHeap(array, local, pe)) {
            requireApart(offset, stride, at, localStride, blockSize, blocks, array.width());
        }
        return offset;
    }

    /** Whether both sides of a transfer lie in this PE's heap. It also checks the PE. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isOwnHeap(SymmetricArray array, Object local, int pe) {
        return array.port.worldPe(pe) == array.block.pe.job.rank() && local == array.memory;
    }

    /** Two runs of blocks may interleave, as two columns of a matrix do, or be the same. */
    private static void requireApart(
            long first, long firstStride, long second, long secondStride, long blockSize, long blocks, int width) {
        if (blockSize == 0 || (first == second && (firstStride == secondStride || blocks == 1))) {
            return;
        }
        for (long i = 0, j = 0; i < blocks && j < blocks; ) {
            long a = first + i * firstStride * width;
            long b = second + j * secondStride * width;
            if (Math.abs(a - b) < blockSize * width) {
                throw overlapping();
            }
            if (a < b) {
                i++;
            } else {
                j++;
            }
        }
    }

    private static IllegalArgumentException overlapping() {
        return new IllegalArgumentException("source and dest overlap in part, and the target is this PE");
    }
}
