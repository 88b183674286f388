package org.jshmem.box;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The indices from {@code start} up to, but not including, {@code end} on each axis of an array. */
@SuppressWarnings("ArrayRecordComponent") // Boxes are never compared, and nothing changes the arrays.
public record IndexBox(long[] start, long[] end) {
    @FunctionalInterface
    public interface PieceVisitor {
        void visit(IndexBox piece) throws IOException;
    }

    @FunctionalInterface
    public interface RowVisitor {
        /** Takes a row's first index, and the number of the box's elements that precede it in C order. */
        void visit(long[] first, int before) throws IOException;
    }

    /** From the coordinates of the start and then those of the end. */
    public static IndexBox of(long[] corners) {
        int dimensions = corners.length / 2;
        return new IndexBox(
                Arrays.copyOf(corners, dimensions), Arrays.copyOfRange(corners, dimensions, corners.length));
    }

    public static IndexBox whole(List<Long> shape) {
        return new IndexBox(
                new long[shape.size()], shape.stream().mapToLong(size -> size).toArray());
    }

    public long[] corners() {
        return LongStream.concat(LongStream.of(start), LongStream.of(end)).toArray();
    }

    public static long[] reversed(long[] values) {
        return IntStream.range(0, values.length)
                .mapToLong(i -> values[values.length - 1 - i])
                .toArray();
    }

    /** The same box in the transposed array, whose C order is this array's Fortran order. */
    public IndexBox transposed() {
        return new IndexBox(reversed(start), reversed(end));
    }

    /** The start on an axis, in a box whose indices fit an int. */
    public int from(int axis) {
        return (int) start[axis];
    }

    /** The end on an axis, in such a box. */
    public int to(int axis) {
        return (int) end[axis];
    }

    /** The side on an axis, in such a box. */
    public int length(int axis) {
        return (int) side(axis);
    }

    public boolean isEmpty() {
        return size() == 0;
    }

    /** This box with other limits on one axis. */
    public IndexBox withRange(int axis, long from, long to) {
        IndexBox changed = new IndexBox(start.clone(), end.clone());
        changed.start[axis] = from;
        changed.end[axis] = to;
        return changed;
    }

    public long side(int axis) {
        return Math.max(0, end[axis] - start[axis]);
    }

    public long size() {
        long size = 1;
        for (int axis = 0; axis < start.length; axis++) {
            size *= side(axis);
        }
        return size;
    }

    public long rowLength() {
        return side(start.length - 1);
    }

    public IndexBox intersection(IndexBox other) {
        IndexBox both = new IndexBox(start.clone(), end.clone());
        for (int d = 0; d < start.length; d++) {
            both.start[d] = Math.max(start[d], other.start[d]);
            both.end[d] = Math.min(end[d], other.end[d]);
        }
        return both;
    }

    /** Where an index of this box comes in its C order. */
    public long position(long[] point) {
        long index = 0;
        for (int d = 0; d < start.length; d++) {
            index = index * side(d) + point[d] - start[d];
        }
        return index;
    }

    /** Moves a point on by the given steps in C order, and returns false once it has been through the whole box. */
    public boolean advance(long[] point, long[] steps) {
        for (int d = point.length - 1; d >= 0; d--) {
            point[d] += steps[d];
            if (point[d] < end[d]) {
                return true;
            }
            point[d] = start[d];
        }
        return false;
    }

    /** Where an index of this box comes in its Fortran order. */
    public long fortranPosition(long[] index) {
        long position = 0;
        for (int axis = start.length - 1; axis >= 0; axis--) {
            position = position * side(axis) + index[axis] - start[axis];
        }
        return position;
    }

    /**
     * Halves the box until no piece has more than {@code limit} elements. An empty box has no pieces.
     *
     * @param square whether to keep the pieces long in all dimensions, and not only in the last ones
     */
    public void forEachPiece(int limit, boolean square, PieceVisitor visitor) throws IOException {
        if (size() > limit) {
            int cut = 0;
            for (int axis = 1; axis < start.length; axis++) {
                if (square ? side(axis) > side(cut) : side(cut) == 1) {
                    cut = axis;
                }
            }
            long[] lowerEnd = end.clone();
            long[] upperStart = start.clone();
            lowerEnd[cut] = start[cut] + side(cut) / 2;
            upperStart[cut] = lowerEnd[cut];
            new IndexBox(start, lowerEnd).forEachPiece(limit, square, visitor);
            new IndexBox(upperStart, end).forEachPiece(limit, square, visitor);
        } else if (size() > 0) {
            visitor.visit(this);
        }
    }

    /** Visits a piece's runs along the last dimension, in C order. */
    public void forEachRow(RowVisitor visitor) throws IOException {
        forEachRun(start.length - 1, visitor);
    }

    /** Visits the blocks of a piece that span all dimensions from {@code axis} on, in C order. */
    public void forEachRun(int axis, RowVisitor visitor) throws IOException {
        long[] first = start.clone();
        for (int before = 0, size = (int) size(), length = runLength(axis); before < size; before += length) {
            visitor.visit(first, before);
            for (int outer = axis - 1; outer >= 0 && ++first[outer] == end[outer]; outer--) {
                first[outer] = start[outer];
            }
        }
    }

    /** The number of elements in each of those blocks. */
    public int runLength(int axis) {
        long length = 1;
        for (int inner = axis; inner < start.length; inner++) {
            length *= side(inner);
        }
        return (int) length;
    }

    /** The first axis whose blocks are each contiguous in an array of this shape, in C order. */
    public int contiguousAxis(long[] shape) {
        int axis = start.length - 1;
        while (axis > 0 && side(axis) == shape[axis]) {
            axis--;
        }
        return axis;
    }

    @Override
    public String toString() {
        return "from " + Arrays.toString(start) + " to " + Arrays.toString(end);
    }
}
