package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import java.util.Arrays;

/** Applies stencils to one tile: first to the points that need nothing from other PEs, and then to the rest. */
final class StencilSweep {
    /** Rows are done in pieces, so that the sum that one pass leaves for the next stays in the L1 cache. */
    private static final int PIECE = 1024;

    private final TileLayout layout;
    private final double[] source;
    private final double[] partial;
    private final int[] innerStart = new int[AXES];
    private final int[] innerEnd = new int[AXES];
    private int[][] offsets = {};

    StencilSweep(TileLayout layout, double[] source) {
        this.layout = layout;
        this.source = source;
        this.partial = new double[Math.min(PIECE, layout.rowLength())];
    }

    void apply(
            Stencil stencil,
            boolean adds,
            HaloExchange exchange,
            TileLayout destLayout,
            double[] dest,
            boolean backwards) {
        StencilPass[] passes = stencil.passes(adds);
        prepare(passes, stencil.radius());
        exchange.start();
        sweepInterior(passes, adds, destLayout, dest, backwards);
        exchange.finish();
        sweepRim(passes, adds, destLayout, dest);
    }

    private void prepare(StencilPass[] passes, int radius) {
        if (offsets.length < passes.length) {
            offsets = new int[passes.length][StencilKernel.MAX_TERMS];
        }
        for (int p = 0; p < passes.length; p++) {
            passes[p].findOffsets(layout, offsets[p]);
        }
        for (int axis = 0; axis < AXES; axis++) {
            int start = layout.start(axis);
            int end = layout.end(axis);
            int size = layout.tiling.size(axis);
            boolean wraps = layout.isPeriodic(axis) && end - start < size;
            innerStart[axis] = start > 0 || wraps ? Math.min(end, start + radius) : start;
            innerEnd[axis] = end < size || wraps ? Math.max(innerStart[axis], end - radius) : end;
        }
    }

    private void sweepInterior(
            StencilPass[] passes, boolean adds, TileLayout destLayout, double[] dest, boolean backwards) {
        int perPlane = innerEnd[1] - innerStart[1];
        int rows = (innerEnd[0] - innerStart[0]) * perPlane;
        for (int n = 0; n < rows; n++) {
            int row = layout.rowInTurn(n, rows, backwards);
            sweepRow(
                    passes,
                    adds,
                    destLayout,
                    dest,
                    innerStart[0] + row / perPlane,
                    innerStart[1] + row % perPlane,
                    innerStart[2],
                    innerEnd[2]);
        }
    }

    private void sweepRim(StencilPass[] passes, boolean adds, TileLayout destLayout, double[] dest) {
        for (int plane = layout.start(0); plane < layout.end(0); plane++) {
            for (int row = layout.start(1); row < layout.end(1); row++) {
                if (plane < innerStart[0] || plane >= innerEnd[0] || row < innerStart[1] || row >= innerEnd[1]) {
                    sweepRow(passes, adds, destLayout, dest, plane, row, layout.start(2), layout.end(2));
                } else if (innerEnd[2] - innerStart[2] < layout.rowLength()) {
                    sweepRow(passes, adds, destLayout, dest, plane, row, layout.start(2), innerStart[2]);
                    sweepRow(passes, adds, destLayout, dest, plane, row, innerEnd[2], layout.end(2));
                }
            }
        }
    }

    private void sweepRow(
            StencilPass[] passes,
            boolean adds,
            TileLayout destLayout,
            double[] dest,
            int plane,
            int row,
            int from,
            int end) {
        for (int column = from, count; column < end; column += count) {
            count = Math.min(PIECE, end - column);
            int at = layout.index(plane, row, column);
            int to = destLayout.index(plane, row, column);
            for (int p = 0; p < passes.length; p++) {
                boolean last = p == passes.length - 1;
                passes[p].apply(offsets[p], source, at, partial, last ? dest : partial, last ? to : 0, count);
            }
            if (passes.length == 0 && !adds) {
                Arrays.fill(dest, to, to + count, 0);
            }
        }
    }
}
