package org.jshmem.data.files;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jshmem.Checkpoint;
import org.jshmem.Team;

/** A program's own distributed type. Each PE has room for the whole array, and owns a box that is cut on every axis. */
@SuppressWarnings("ArrayRecordComponent")
record BoxedArray(Class<?> elementType, long[] shape, long[] boxStart, long[] boxEnd, MemorySegment whole)
        implements Checkpoint.Distributed {
    static BoxedArray of(Team team, Class<?> type, long... shape) {
        long[] parts = new long[shape.length];
        Arrays.fill(parts, 1);
        for (int left = team.nPes(), factor = 2, axis = shape.length - 1; left > 1; ) {
            if (left % factor == 0) {
                parts[Math.floorMod(axis--, shape.length)] *= factor;
                left /= factor;
            } else {
                factor++;
            }
        }
        long[] start = new long[shape.length];
        long[] end = new long[shape.length];
        long rest = team.myPe();
        for (int axis = 0; axis < shape.length; rest /= parts[axis++]) {
            start[axis] = rest % parts[axis] * shape[axis] / parts[axis];
            end[axis] = (rest % parts[axis] + 1) * shape[axis] / parts[axis];
        }
        long bytes = Arrays.stream(shape).reduce(NpyType.of(type).bytes, (a, b) -> a * b);
        return new BoxedArray(type, shape, start, end, Arena.ofAuto().allocate(bytes, Long.BYTES));
    }

    /** Whether this PE owns the element that comes at this position in C order. */
    boolean owns(long position) {
        for (int axis = shape.length - 1; axis >= 0; position /= shape[axis--]) {
            if (position % shape[axis] < boxStart[axis] || position % shape[axis] >= boxEnd[axis]) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void copyRunTo(long[] first, MemorySegment dest) {
        dest.copyFrom(run(first, dest.byteSize()));
    }

    @Override
    public void copyRunFrom(long[] first, MemorySegment source) {
        run(first, source.byteSize()).copyFrom(source);
    }

    private MemorySegment run(long[] first, long bytes) {
        int width = NpyType.of(elementType).bytes;
        long position = 0;
        for (int axis = 0; axis < shape.length; axis++) {
            long length = axis == shape.length - 1 ? bytes / width : 1;
            if (first[axis] < boxStart[axis] || first[axis] + length > boxEnd[axis]) {
                throw new AssertionError("a run at " + Arrays.toString(first) + " leaves the box");
            }
            position = position * shape[axis] + first[axis];
        }
        return whole.asSlice(position * width, bytes);
    }
}
