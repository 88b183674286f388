package org.jshmem.data;

import java.util.function.DoubleBinaryOperator;

/**
 * What each {@link PlainRows} is a copy of. The JIT drops bounds checks only from a loop whose step it knows. It would
 * compile the body once more into any caller that had the loop over the rows.
 */
final class PlainRowsCode implements PlainRows {
    @Override
    public void forEach(
            PointLoop.Body body, GridPoint point, int firstRow, int rows, int column, int columns, int colour) {
        for (int row = firstRow; row < firstRow + rows; row++) {
            point.row = row;
            if (colour == PointLoop.NO_COLOUR) {
                for (int n = 0; n < columns; n++) {
                    point.column = column + n;
                    body.at(point);
                }
            } else {
                int skipped = (point.plane + row + column + colour) & 1;
                for (int n = 0, count = (columns - skipped + 1) >> 1; n < count; n++) {
                    point.column = column + skipped + 2 * n;
                    body.at(point);
                }
            }
        }
    }

    @Override
    public int evaluate(
            PointLoop.Formula formula,
            GridPoint point,
            int firstRow,
            int rows,
            int column,
            int columns,
            int colour,
            double[] results) {
        int stored = 0;
        for (int row = firstRow; row < firstRow + rows; row++) {
            point.row = row;
            if (colour == PointLoop.NO_COLOUR) {
                for (int n = 0; n < columns; n++) {
                    point.column = column + n;
                    results[stored + n] = formula.at(point);
                }
                stored += columns;
            } else {
                int skipped = (point.plane + row + column + colour) & 1;
                int count = (columns - skipped + 1) >> 1;
                for (int n = 0; n < count; n++) {
                    point.column = column + skipped + 2 * n;
                    results[stored + n] = formula.at(point);
                }
                stored += count;
            }
        }
        return stored;
    }

    @Override
    public void combine(DoubleBinaryOperator function, TileValues y, int yIndex, TileValues x, int xIndex, int count) {
        for (int n = 0; n < count; n++) {
            y.set(yIndex + n, function.applyAsDouble(y.get(yIndex + n), x.get(xIndex + n)));
        }
    }
}
