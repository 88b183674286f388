package org.jshmem.data;

import java.util.PrimitiveIterator;
import java.util.stream.DoubleStream;
import org.jshmem.box.IndexBox;

/**
 * Sets one grid's points, or its part of the boundary, from the program's function of their coordinates. The function may
 * read the grid, and then sees the old values, so the order of the points plays no part.
 */
final class TileFill {
    /** In two dimensions the plane is 0. */
    @FunctionalInterface
    interface PointFunction {
        double at(int plane, int row, int column);
    }

    @FunctionalInterface
    private interface BoundaryVisitor {
        void visit(int plane, int row, int column);
    }

    private final TileLayout layout;
    private final TileValues values;

    /** While a function runs, the tile's points before this index have lost their old values. */
    private int overwrittenBefore;

    private boolean computingDiscardedValue;

    TileFill(TileValues values) {
        this.layout = values.layout;
        this.values = values;
    }

    boolean isOverwriting() {
        return overwrittenBefore > 0;
    }

    boolean hasOverwritten(int index) {
        return index < overwrittenBefore;
    }

    /** Whether the function is at another PE's boundary point, whose value the next exchange replaces. */
    boolean isComputingDiscardedValue() {
        return computingDiscardedValue;
    }

    /** A new row is held back until no later point has it within the halo's width. */
    void points(PointFunction function) {
        IndexBox tile = layout.tile;
        int rowsPerPlane = tile.length(1);
        int rows = tile.isEmpty() ? 0 : tile.length(0) * rowsPerPlane;
        int delay = Math.clamp((long) layout.halo(0) * rowsPerPlane + layout.halo(1), 0, Math.max(0, rows - 1));
        double[][] heldBack = new double[delay + 1][tile.length(2)];
        try {
            for (int n = 0; n < rows + delay; n++) {
                if (n < rows) {
                    int plane = tile.from(0) + n / rowsPerPlane;
                    compute(function, plane, tile.from(1) + n % rowsPerPlane, heldBack[n % heldBack.length]);
                }
                if (n >= delay) {
                    int due = n - delay;
                    int plane = tile.from(0) + due / rowsPerPlane;
                    int first = layout.index(plane, tile.from(1) + due % rowsPerPlane, tile.from(2));
                    values.setRow(first, heldBack[due % heldBack.length]);
                    overwrittenBefore = first + tile.length(2);
                }
            }
        } finally {
            overwrittenBefore = 0;
        }
    }

    void boundary(PointFunction function) {
        DoubleStream.Builder computed = DoubleStream.builder();
        try {
            forEachBoundaryPoint((plane, row, column) -> {
                computingDiscardedValue = layout.tiling.nearestOwner(plane, row, column) != layout.pe;
                computed.add(function.at(plane, row, column));
            });
        } finally {
            computingDiscardedValue = false;
        }
        PrimitiveIterator.OfDouble next = computed.build().iterator();
        forEachBoundaryPoint((plane, row, column) -> values.set(layout.index(plane, row, column), next.nextDouble()));
    }

    private void compute(PointFunction function, int plane, int row, double[] dest) {
        int first = layout.tile.from(2);
        for (int n = 0; n < dest.length; n++) {
            dest[n] = function.at(plane, row, first + n);
        }
    }

    private void forEachBoundaryPoint(BoundaryVisitor visitor) {
        IndexBox outer = layout.outer;
        for (int plane = outer.from(0); plane < outer.to(0); plane++) {
            for (int row = outer.from(1); row < outer.to(1); row++) {
                if (layout.isBeyondWall(0, plane) || layout.isBeyondWall(1, row)) {
                    visitRow(visitor, plane, row, outer.from(2), outer.to(2));
                } else if (!layout.isPeriodic(2)) {
                    visitRow(visitor, plane, row, outer.from(2), 0);
                    visitRow(visitor, plane, row, layout.tiling.size(2), outer.to(2));
                }
            }
        }
    }

    private static void visitRow(BoundaryVisitor visitor, int plane, int row, int from, int to) {
        for (int column = from; column < to; column++) {
            visitor.visit(plane, row, column);
        }
    }
}
