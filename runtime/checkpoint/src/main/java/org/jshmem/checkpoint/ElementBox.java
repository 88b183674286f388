package org.jshmem.checkpoint;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** The points from {@code start} up to, but not including, {@code end} in every dimension. */
@SuppressWarnings("ArrayRecordComponent") // Boxes are never compared, and nothing changes the arrays.
record ElementBox(long[] start, long[] end) {
    /** From the coordinates of the start and then those of the end. */
    static ElementBox of(long[] corners) {
        int dimensions = corners.length / 2;
        return new ElementBox(
                Arrays.copyOf(corners, dimensions), Arrays.copyOfRange(corners, dimensions, corners.length));
    }

    static ElementBox whole(List<Long> shape) {
        return new ElementBox(
                new long[shape.size()], shape.stream().mapToLong(size -> size).toArray());
    }

    long[] corners() {
        return LongStream.concat(LongStream.of(start), LongStream.of(end)).toArray();
    }

    long side(int dimension) {
        return Math.max(0, end[dimension] - start[dimension]);
    }

    long points() {
        long points = 1;
        for (int d = 0; d < start.length; d++) {
            points *= side(d);
        }
        return points;
    }

    ElementBox intersection(ElementBox other) {
        ElementBox both = new ElementBox(start.clone(), end.clone());
        for (int d = 0; d < start.length; d++) {
            both.start[d] = Math.max(start[d], other.start[d]);
            both.end[d] = Math.min(end[d], other.end[d]);
        }
        return both;
    }

    /** The place of a point among this box's points, in C order. */
    long indexOf(long[] point) {
        long index = 0;
        for (int d = 0; d < start.length; d++) {
            index = index * side(d) + point[d] - start[d];
        }
        return index;
    }

    /** Moves a point on by the given steps in C order, and returns false once it has been through the whole box. */
    boolean advance(long[] point, long[] steps) {
        for (int d = point.length - 1; d >= 0; d--) {
            point[d] += steps[d];
            if (point[d] < end[d]) {
                return true;
            }
            point[d] = start[d];
        }
        return false;
    }

    @Override
    public String toString() {
        return "from " + Arrays.toString(start) + " to " + Arrays.toString(end);
    }
}
