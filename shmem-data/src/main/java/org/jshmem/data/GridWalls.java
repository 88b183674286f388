package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The low and the high wall of each of {@link GridTiling}'s axes. Those of a periodic axis play no part. */
record GridWalls(List<Wall> walls) {
    static final GridWalls ALL_FIXED = new GridWalls(Collections.nCopies(2 * AXES, Wall.FIXED));

    /** Where a coordinate leads: into the grid, or beyond a fixed wall. */
    record WallImage(int coordinate, boolean negated) {}

    GridWalls with(int axis, Wall low, Wall high) {
        List<Wall> changed = new ArrayList<>(walls);
        changed.set(2 * axis, low);
        changed.set(2 * axis + 1, high);
        return new GridWalls(List.copyOf(changed));
    }

    /** The wall that a coordinate outside the grid lies beyond. */
    Wall beside(int axis, int coordinate) {
        return walls.get(2 * axis + (coordinate < 0 ? 0 : 1));
    }

    /** A halo that is wider than the grid goes back and forth between the two walls. */
    WallImage map(int axis, int size, int coordinate) {
        boolean negated = false;
        while ((coordinate < 0 || coordinate >= size) && beside(axis, coordinate) != Wall.FIXED) {
            Wall wall = beside(axis, coordinate);
            negated ^= wall == Wall.MIRROR_NEGATED;
            if (wall == Wall.NEAREST) {
                coordinate = Math.clamp(coordinate, 0, size - 1);
            } else {
                coordinate = coordinate < 0 ? -1 - coordinate : size - 1 - (coordinate - size);
            }
        }
        return new WallImage(coordinate, negated);
    }

    /** A number for these walls that is the same in every JVM, as an enum's hash code is not. */
    long code() {
        return walls.stream().mapToLong(Wall::ordinal).reduce(0, (code, wall) -> code * Byte.MAX_VALUE + wall);
    }
}
