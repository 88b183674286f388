package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import java.util.List;

/** Applies stencils to one tile: first to the points that need nothing from other PEs, and then to the rest. */
final class StencilSweep {
    /** A stencil of several passes does a row in pieces, so that the partial sums stay in the L1 cache. */
    private static final int PIECE = 1024;

    private final Tile tile;
    private final HaloExchange exchange;
    private final RowBand partial;

    // The box that is being swept.
    private final int[] from = new int[AXES];
    private final int[] to = new int[AXES];

    StencilSweep(Tile tile, HaloExchange exchange) {
        this.tile = tile;
        this.exchange = exchange;
        this.partial = new RowBand(new double[Math.min(PIECE, tile.layout.length(2))], 0, 0);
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
                passes.getFirst().apply(tile.band(from, to, band), partial.values, dest.band(from, to, band));
            } else {
                sweepInPieces(passes, tile.band(from, to, band), dest.band(from, to, band));
            }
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
