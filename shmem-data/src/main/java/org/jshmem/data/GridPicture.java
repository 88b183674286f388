package org.jshmem.data;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jshmem.ReduceOp;
import org.jshmem.Team;
import org.jshmem.box.IndexBox;
import org.jshmem.data.files.SharedPaths;
import org.jshmem.data.files.TeamOutputFile;
import org.jshmem.internal.CompoundCall;

/**
 * Draws one plane of a grid. Each pixel shows the point at its centre, so the file does not depend on the tiles. The PEs
 * colour the pixels of their own points and join them band by band, and only PE 0 holds the whole picture.
 */
final class GridPicture {
    private static final int MAX_SIDE = 2048;
    private static final int MAX_PLOT_HEIGHT = MAX_SIDE - PictureLegend.HEIGHT;

    /** A small grid is magnified by a whole number, up to about this size. */
    private static final int COMFORTABLE_SIDE = 512;

    /** A very long grid is stretched to this width, so that it can be seen. */
    private static final int MIN_SIDE = 16;

    private static final int BAND_ROWS = 64;

    private final Team team;
    private final TileLayout layout;
    private final TileValues values;
    private final int plane;
    private final int plotHeight;
    private final int plotWidth;

    private GridPicture(Grid grid) {
        this.team = grid.team();
        this.layout = grid.layout;
        this.values = grid.tileValues();
        this.plane = layout.tiling.size(0) / 2;
        int rows = layout.tiling.size(1);
        int columns = layout.tiling.size(2);
        double fitting = Math.min((double) MAX_PLOT_HEIGHT / rows, (double) MAX_SIDE / columns);
        int magnification = Math.max(1, COMFORTABLE_SIDE / Math.max(rows, columns));
        double pixelsPerPoint = Math.min(fitting, magnification);
        this.plotHeight = Math.clamp(Math.round(rows * pixelsPerPoint), MIN_SIDE, MAX_PLOT_HEIGHT);
        this.plotWidth = Math.clamp(Math.round(columns * pixelsPerPoint), MIN_SIDE, MAX_SIDE);
    }

    /** Collective. */
    static void write(Grid grid, Path path) {
        Team team = grid.team();
        String name = grid.getClass().getSimpleName() + ".writePng";
        try (CompoundCall call = SharedPaths.openCall(team, name, path, grid.describe(), grid.number);
                TeamOutputFile file = TeamOutputFile.create(call, team, path)) {
            GridPicture picture = new GridPicture(grid);
            double[] range = picture.finiteRange();
            PictureLegend legend = new PictureLegend(range[0], range[1]);
            int width = Math.max(picture.plotWidth, legend.leastWidth());
            List<byte[]> rows = picture.plot(range[0], range[1], width);
            AtomicReference<byte[]> png = new AtomicReference<>(new byte[0]);
            file.step(() -> {
                if (team.myPe() == 0) {
                    rows.addAll(Arrays.asList(legend.draw(width)));
                    png.set(PngEncoder.encode(
                            rows, ColourScale.palette(), "from " + legend.low + " to " + legend.high));
                }
            });
            file.commitFromFirstPe(png.get());
        }
    }

    /** The least and the greatest finite value of the whole plane. With none, the least is above the greatest. */
    private double[] finiteRange() {
        double[] negatedLeastAndGreatest = {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY};
        IndexBox tile = layout.tile;
        for (int row = tile.from(1); layout.owns(plane, row, tile.from(2)); row++) {
            for (int column = tile.from(2); column < tile.to(2); column++) {
                double value = values.get(layout.index(plane, row, column));
                if (Double.isFinite(value)) {
                    negatedLeastAndGreatest[0] = Math.max(negatedLeastAndGreatest[0], -value);
                    negatedLeastAndGreatest[1] = Math.max(negatedLeastAndGreatest[1], value);
                }
            }
        }
        team.reduce(ReduceOp.MAX, negatedLeastAndGreatest);
        return new double[] {-negatedLeastAndGreatest[0], negatedLeastAndGreatest[1]};
    }

    /** The rows of pixels, centred in this width, on PE 0. The other PEs get none. */
    private List<byte[]> plot(double least, double greatest, int width) {
        List<byte[]> rows = new ArrayList<>();
        long[] words = new long[Math.ceilDiv(BAND_ROWS * plotWidth, Long.BYTES)];
        for (int top = 0; top < plotHeight; top += BAND_ROWS) {
            int count = Math.min(BAND_ROWS, plotHeight - top);
            ByteBuffer band = ByteBuffer.allocate(words.length * Long.BYTES);
            for (int y = 0; y < count; y++) {
                colourOwnPixels(top + y, least, greatest, band.slice(y * plotWidth, plotWidth));
            }
            band.asLongBuffer().get(words);
            team.reduce(ReduceOp.OR, words);
            band.asLongBuffer().put(words);
            for (int y = 0; team.myPe() == 0 && y < count; y++) {
                byte[] row = new byte[width];
                Arrays.fill(row, ColourScale.PAPER);
                band.get(row, (width - plotWidth) / 2, plotWidth);
                rows.add(row);
            }
        }
        return rows;
    }

    private void colourOwnPixels(int y, double least, double greatest, ByteBuffer pixels) {
        int row = pointAt(y, plotHeight, 1);
        for (int x = 0; x < plotWidth; x++) {
            int column = pointAt(x, plotWidth, 2);
            if (layout.owns(plane, row, column)) {
                pixels.put(x, ColourScale.colourOf(values.get(layout.index(plane, row, column)), least, greatest));
            }
        }
    }

    private int pointAt(int pixel, int pixels, int axis) {
        return (int) ((2L * pixel + 1) * layout.tiling.size(axis) / (2L * pixels));
    }
}
