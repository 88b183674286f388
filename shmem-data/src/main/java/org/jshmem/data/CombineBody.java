package org.jshmem.data;

import java.util.function.DoubleBinaryOperator;
import org.jshmem.loops.LoopSite;

/** What {@code combine} does at one point. */
@SuppressWarnings("serial")
final class CombineBody extends WholeGridBody {
    private final Grid y;
    private final Grid x;
    private final DoubleBinaryOperator function;

    CombineBody(Grid y, Grid x, DoubleBinaryOperator function) {
        this.y = y;
        this.x = x;
        this.function = function;
    }

    @Override
    public void at(GridPoint p) {
        if (y instanceof DoubleGrid mine) {
            mine.set(p, function.applyAsDouble(mine.at(p), ((DoubleGrid) x).at(p)));
        } else {
            ((FloatGrid) y).set(p, function.applyAsDouble(((FloatGrid) y).at(p), ((FloatGrid) x).at(p)));
        }
    }

    @Override
    Object code() {
        return function;
    }

    @Override
    boolean isCompilable() {
        return function instanceof Grid.PointOperator;
    }

    @Override
    String describe() {
        return "of combine at "
                + LoopSite.sourceLine(function, DoubleBinaryOperator.class.getMethods()[0]);
    }

    @Override
    void runPlain(PlainRows plain, int plane, int firstRow, int rows, int column, int columns) {
        for (int row = firstRow; row < firstRow + rows; row++) {
            int yIndex = y.layout.index(plane, row, column);
            plain.combine(
                    function, y.tileValues(), yIndex, x.tileValues(), x.layout.index(plane, row, column), columns);
        }
    }
}
