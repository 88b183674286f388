package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import java.util.List;

/** Applies stencils to one tile: first to the points that need nothing from other PEs, and then to the rest. */
final class StencilSweep {
    /** A stencil of several passes does a row in pieces, so that the partial sums stay in the L1 cache. */
    private static final int PIECE = 1024;

    private static final int MAX_GAP = 32;

    private final Tile tile;
    private final HaloExchange exchange;
    private final RowBand partial;
    private final double[] gaps;

    // The box that is being swept.
    private final int[] from = new int[AXES];
    private final int[] to = new int[AXES];

    StencilSweep(Tile tile, HaloExchange exchange) {
        this.tile = tile;
        this.exchange = exchange;
        this.partial = new RowBand(new double[Math.min(PIECE, tile.layout.length(2))], 0, 0);
        this.gaps = new double[tile.bandRows() * Math.min(tile.layout.length(2), MAX_GAP)];
    }

    void apply(Stencil stencil, boolean adds, Tile dest) {
        List<StencilPass> passes = stencil.passes(adds);
        TileLayout layout = tile.layout;
        for (int axis = 0; axis < AXES; axis++) {
            int start = layout.start(axis);
            int end = layout.end(axis);
            int size = layout.tiling.size(axis);
            boolean wraps = layout.isPeriodic(axis) && end - start < size;
            from[axis] = start > 0 || wraps ? Math.min(end, start + stencil.radius()) : start;
            to[axis] = end < size || wraps ? Math.max(from[axis], end - stencil.radius()) : end;
        }
        exchange.start();
        tile.locate();
        sweep(passes, dest, dest.turnAfter(tile));
        exchange.finish();
        // Each axis adds a slab at either end to the box that is done.
        for (int axis = AXES - 1; axis >= 0; axis--) {
            int innerEnd = to[axis];
            to[axis] = from[axis];
            from[axis] = layout.start(axis);
            sweep(passes, dest, false);
            from[axis] = innerEnd;
            to[axis] = layout.end(axis);
            sweep(passes, dest, false);
            from[axis] = layout.start(axis);
        }
    }

    private void sweep(List<StencilPass> passes, Tile dest, boolean backwards) {
        for (int n = 0, bands = tile.bands(from, to); n < bands; n++) {
            int band = backwards ? bands - 1 - n : n;
            if (passes.size() == 1) {
                sweepOnce(passes.getFirst(), tile.band(from, to, band), dest.band(from, to, band));
            } else {
                sweepInPieces(passes, tile.band(from, to, band), dest.band(from, to, band));
            }
        }
    }

    /** Starting a row costs as much as 200 points, so rows that lie close are swept as one, and the gaps put back. */
    private void sweepOnce(StencilPass pass, RowBand source, RowBand dest) {
        int rows = dest.rows;
        int length = dest.length;
        int gap = dest.rowStride - length;
        if (source.rowStride != dest.rowStride || gap > Math.min(length, MAX_GAP)) {
            pass.apply(source, partial.values, dest);
            return;
        }
        for (int row = 1; row < rows; row++) {
            System.arraycopy(dest.values, dest.start(row) - gap, gaps, row * gap, gap);
        }
        int whole = rows * dest.rowStride - gap;
        pass.apply(source.set(source.first, 1, whole), partial.values, dest.set(dest.first, 1, whole));
        for (int row = 1; row < rows; row++) {
            System.arraycopy(gaps, row * gap, dest.values, dest.start(row) - gap, gap);
        }
    }

    private void sweepInPieces(List<StencilPass> passes, RowBand source, RowBand dest) {
        int sourceFirst = source.first;
        int destFirst = dest.first;
        for (int row = 0, rows = source.rows, length = source.length; row < rows; row++) {
            for (int column = 0, count; column < length; column += count) {
                count = Math.min(PIECE, length - column);
                source.set(sourceFirst + row * source.rowStride + column, 1, count);
                dest.set(destFirst + row * dest.rowStride + column, 1, count);
                for (int pass = 0; pass < passes.size(); pass++) {
                    passes.get(pass).apply(source, partial.values, pass < passes.size() - 1 ? partial : dest);
                }
            }
        }
    }
}
