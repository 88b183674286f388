package org.jshmem.data;

import java.util.function.DoubleBinaryOperator;

/** What each {@link PlainRows} is a copy of. The JIT drops bounds checks only from a loop whose step it knows. */
final class PlainRowsCode implements PlainRows {
    @Override
    public void forEach(PointLoop.Body body, GridPoint point, int column, int count, boolean everySecond) {
        if (everySecond) {
            for (int n = 0; n < count; n++) {
                point.column = column + 2 * n;
                body.at(point);
            }
        } else {
            for (int n = 0; n < count; n++) {
                point.column = column + n;
                body.at(point);
            }
        }
    }

    @Override
    public void evaluate(
            PointLoop.Formula formula, GridPoint point, int column, int count, boolean everySecond, double[] results) {
        if (everySecond) {
            for (int n = 0; n < count; n++) {
                point.column = column + 2 * n;
                results[n] = formula.at(point);
            }
        } else {
            for (int n = 0; n < count; n++) {
                point.column = column + n;
                results[n] = formula.at(point);
            }
        }
    }

    @Override
    public void combine(DoubleBinaryOperator function, TileValues y, int yIndex, TileValues x, int xIndex, int count) {
        for (int n = 0; n < count; n++) {
            y.set(yIndex + n, function.applyAsDouble(y.get(yIndex + n), x.get(xIndex + n)));
        }
    }
}
