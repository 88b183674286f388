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

    /** Runs {@code count} points of the point's row: those from a column on, or every second of them. */
    void forEach(PointLoop.Body body, GridPoint point, int column, int count, boolean everySecond);

    void evaluate(
            PointLoop.Formula formula, GridPoint point, int column, int count, boolean everySecond, double[] results);

    /** Sets a run of y to the function of itself and a run of x. */
    void combine(DoubleBinaryOperator function, TileValues y, int yIndex, TileValues x, int xIndex, int count);
}
