package org.jshmem.data;

import java.io.IOException;
import java.util.stream.IntStream;

/** The indices from {@code start} up to {@code end} in each dimension of an array. */
final class IndexBox {
    @FunctionalInterface
    interface PieceVisitor {
        void visit(IndexBox piece) throws IOException;
    }

    @FunctionalInterface
    interface RowVisitor {
        /** Takes a row's first index, and the number of the box's elements that precede it in C order. */
        void visit(long[] first, int before) throws IOException;
    }

    private final long[] start;
    private final long[] end;

    IndexBox(long[] start, long[] end) {
        this.start = start;
        this.end = end;
    }

    static long[] reversed(long[] values) {
        return IntStream.range(0, values.length)
                .mapToLong(i -> values[values.length - 1 - i])
                .toArray();
    }

    /** The same box in the transposed array, whose C order is this array's Fortran order. */
    IndexBox transposed() {
        return new IndexBox(reversed(start), reversed(end));
    }

    /** The start on an axis, in a box whose indices fit an int. */
    int from(int axis) {
        return (int) start[axis];
    }

    /** The end on an axis, in such a box. */
    int to(int axis) {
        return (int) end[axis];
    }

    /** The extent of an axis, in such a box. */
    int length(int axis) {
        return (int) extent(axis);
    }

    boolean isEmpty() {
        return size() == 0;
    }

    /** This box with other limits on one axis. */
    IndexBox withRange(int axis, long from, long to) {
        IndexBox changed = new IndexBox(start.clone(), end.clone());
        changed.start[axis] = from;
        changed.end[axis] = to;
        return changed;
    }

    private long extent(int axis) {
        return end[axis] - start[axis];
    }

    long size() {
        long size = 1;
        for (int axis = 0; axis < start.length; axis++) {
            size *= extent(axis);
        }
        return size;
    }

    long rowLength() {
        return extent(start.length - 1);
    }

    /** Where an index of this box comes in its Fortran order. */
    long fortranPosition(long[] index) {
        long position = 0;
        for (int axis = start.length - 1; axis >= 0; axis--) {
            position = position * extent(axis) + index[axis] - start[axis];
        }
        return position;
    }

    /**
     * Halves the box until no piece has more than {@code limit} elements. An empty box has no pieces.
     *
     * @param square whether to keep the pieces long in all dimensions, and not only in the last ones
     */
    void forEachPiece(int limit, boolean square, PieceVisitor visitor) throws IOException {
        if (size() > limit) {
            int cut = 0;
            for (int axis = 1; axis < start.length; axis++) {
                if (square ? extent(axis) > extent(cut) : extent(cut) == 1) {
                    cut = axis;
                }
            }
            long[] lowerEnd = end.clone();
            long[] upperStart = start.clone();
            lowerEnd[cut] = start[cut] + extent(cut) / 2;
            upperStart[cut] = lowerEnd[cut];
            new IndexBox(start, lowerEnd).forEachPiece(limit, square, visitor);
            new IndexBox(upperStart, end).forEachPiece(limit, square, visitor);
        } else if (size() > 0) {
            visitor.visit(this);
        }
    }

    /** Visits a piece's runs along the last dimension, in C order. */
    void forEachRow(RowVisitor visitor) throws IOException {
        forEachRun(start.length - 1, visitor);
    }

    /** Visits the blocks of a piece that span all dimensions from {@code axis} on, in C order. */
    void forEachRun(int axis, RowVisitor visitor) throws IOException {
        long[] first = start.clone();
        for (int before = 0, size = (int) size(), length = runLength(axis); before < size; before += length) {
            visitor.visit(first, before);
            for (int outer = axis - 1; outer >= 0 && ++first[outer] == end[outer]; outer--) {
                first[outer] = start[outer];
            }
        }
    }

    /** The number of elements in each of those blocks. */
    int runLength(int axis) {
        long length = 1;
        for (int inner = axis; inner < start.length; inner++) {
            length *= extent(inner);
        }
        return (int) length;
    }

    /** The first axis whose blocks are each contiguous in an array of this shape, in C order. */
    int contiguousAxis(long[] shape) {
        int axis = start.length - 1;
        while (axis > 0 && extent(axis) == shape[axis]) {
            axis--;
        }
        return axis;
    }
}
