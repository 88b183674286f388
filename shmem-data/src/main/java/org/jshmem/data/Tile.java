package org.jshmem.data;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One PE's points of one grid, and the order in which loops visit them: in bands of rows, of which a loop takes first
 * those that the loop before it took last, since they are still in the cache.
 */
final class Tile {
    /** Long enough for the prefetcher, and well within an L2 cache. */
    private static final int BAND_POINTS = 1 << 15;

    /** In a smaller tile, finding the cache lines would never pay for linking the call that does it. */
    private static final int LOCATED_POINTS = 1 << 14;

    final TileLayout layout;
    final double[] values;
    private final RowBand band;
    private final int[] start;
    private final int[] end;
    private final int bandRows;
    private final @Nullable MemorySegment located;
    private boolean backwards = true;

    Tile(TileLayout layout, double[] values) {
        this.layout = layout;
        this.values = values;
        this.band = new RowBand(values, layout.stride(0), layout.stride(1));
        this.start = new int[] {layout.start(0), layout.start(1), layout.start(2)};
        this.end = new int[] {layout.end(0), layout.end(1), layout.end(2)};
        this.bandRows = Math.max(1, BAND_POINTS / Math.max(1, layout.length(2)));
        this.located =
                ArrayAlignment.IS_KNOWN && values.length >= LOCATED_POINTS ? MemorySegment.ofArray(values) : null;
        band.onLine = layout.index(start[0], start[1], start[2]);
    }

    /** Tells the bands where the cache lines are now, if that can be known. Otherwise they trust the layout. */
    void locate() {
        if (located != null) {
            band.onLine = ArrayAlignment.firstOnLine(located);
        }
    }

    /** Starts a loop over this tile and one that it reads, which may be this. Returns whether it runs backwards. */
    boolean turnAfter(Tile read) {
        backwards = !read.backwards;
        read.backwards = backwards;
        return backwards;
    }

    /** The most rows in one band. */
    int bandRows() {
        return Math.min(bandRows, layout.length(1));
    }

    int bands() {
        return bands(start, end);
    }

    /** The n-th band in the current loop's direction. It is valid until the next is asked for. */
    RowBand band(int n) {
        return band(start, end, backwards ? bands() - 1 - n : n);
    }

    /** The number of bands in a box of the tile. */
    int bands(int[] from, int[] to) {
        return from[2] == to[2] ? 0 : (to[0] - from[0]) * Math.ceilDiv(to[1] - from[1], bandRows);
    }

    RowBand band(int[] from, int[] to, int n) {
        int perPlane = Math.ceilDiv(to[1] - from[1], bandRows);
        int row = from[1] + n % perPlane * bandRows;
        return band.set(
                layout.index(from[0] + n / perPlane, row, from[2]), Math.min(bandRows, to[1] - row), to[2] - from[2]);
    }
}
