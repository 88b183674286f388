package org.jshmem.data;

import java.lang.invoke.MethodHandles;
import java.util.function.DoubleBinaryOperator;
import org.jshmem.mca.jvm.HiddenClasses;

/**
 * The loops that call a program's function as it is. Each class of function gets a copy of {@link PlainRowsCode}, so the
 * JIT sees only one function in each loop, and inlines it, however many the program has.
 */
interface PlainRows {
    ClassValue<PlainRows> COPIES = new ClassValue<>() {
        @Override
        protected PlainRows computeValue(Class<?> function) {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            return (PlainRows) HiddenClasses.newInstance(lookup, HiddenClasses.copy(lookup, PlainRowsCode.class, ""));
        }
    };

    static PlainRows forClass(Class<?> function) {
        return COPIES.get(function);
    }

    /** Runs a rectangle of points in the point's plane: all of them, or those of a colour. */
    void forEach(PointLoop.Body body, GridPoint point, int firstRow, int rows, int column, int columns, int colour);

    /** The same, and returns how many results it has stored. */
    int evaluate(
            PointLoop.Formula formula,
            GridPoint point,
            int firstRow,
            int rows,
            int column,
            int columns,
            int colour,
            double[] results);

    /** Sets a run of y to the function of itself and a run of x. */
    void combine(DoubleBinaryOperator function, TileValues y, int yIndex, TileValues x, int xIndex, int count);
}
