package org.jshmem.data;

import org.jshmem.data.DoubleGrid.Function2d;
import org.jshmem.data.DoubleGrid.Function3d;

/** Sets a tile's points, or its part of the boundary, from the program's function of their coordinates. */
final class TileFill {
    private TileFill() {}

    static void points(Tile tile, Function2d function) {
        TileLayout layout = tile.layout;
        for (int row = layout.start(1); row < layout.end(1); row++) {
            row(tile, function, row, layout.start(2), layout.end(2));
        }
    }

    static void points(Tile tile, Function3d function) {
        TileLayout layout = tile.layout;
        for (int plane = layout.start(0); plane < layout.end(0); plane++) {
            for (int row = layout.start(1); row < layout.end(1); row++) {
                row(tile, function, plane, row, layout.start(2), layout.end(2));
            }
        }
    }

    /** In two dimensions the function gets the plane 0. */
    static void boundary(Tile tile, Function3d function) {
        TileLayout layout = tile.layout;
        for (int plane = layout.outerStart(0); plane < layout.outerEnd(0); plane++) {
            for (int row = layout.outerStart(1); row < layout.outerEnd(1); row++) {
                if (layout.isBoundary(0, plane) || layout.isBoundary(1, row)) {
                    row(tile, function, plane, row, layout.outerStart(2), layout.outerEnd(2));
                } else if (!layout.isPeriodic(2)) {
                    row(tile, function, plane, row, layout.outerStart(2), 0);
                    row(tile, function, plane, row, layout.tiling.size(2), layout.outerEnd(2));
                }
            }
        }
    }

    private static void row(Tile tile, Function2d function, int row, int from, int to) {
        double[] values = tile.values;
        int zero = tile.layout.index(0, row, 0);
        for (int column = from; column < to; column++) {
            values[zero + column] = function.at(row, column);
        }
    }

    private static void row(Tile tile, Function3d function, int plane, int row, int from, int to) {
        double[] values = tile.values;
        int zero = tile.layout.index(plane, row, 0);
        for (int column = from; column < to; column++) {
            values[zero + column] = function.at(plane, row, column);
        }
    }
}
