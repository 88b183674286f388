package org.jshmem.benchmarks.programs;

import java.util.List;
import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.Grid.PointOperator;

/** Times one lambda alone, and then ten of equal cost in turn. The figures are per call of {@code combine}. */
final class TenLambdasProgram {
    private static final int SIDE = 1000;
    private static final int CALLS = 200;

    /** With x at 1, each keeps y at 1. */
    private static final List<PointOperator> LAMBDAS = List.of(
            (y, x) -> 2 * x - y,
            (y, x) -> 3 * y - 2 * x,
            (y, x) -> (y + x) * .5,
            (y, x) -> y * x * x,
            (y, x) -> y * y * x,
            (y, x) -> y + x - 1,
            (y, x) -> (y - x) * x + 1,
            (y, x) -> Math.abs(y * x),
            (y, x) -> 2 - y * x,
            (y, x) -> .25 * y + .75 * x);

    private TenLambdasProgram() {}

    static void run(LoopTimer timer) {
        DoubleGrid y = DoubleGrid.builder(timer.shmem(), SIDE, SIDE).build();
        DoubleGrid x = y.like();
        y.addScalar(1);
        x.addScalar(1);
        for (int count : new int[] {1, LAMBDAS.size()}) {
            timer.report("lambdas" + count, 0, timer.measure(timer.scaled(CALLS), calls -> {
                for (long call = 0; call < calls; call++) {
                    y.combine(x, LAMBDAS.get((int) (call % count)));
                }
            }));
        }
        LoopTimer.require(y.min() == 1 && y.max() == 1, "lambdas");
        GridPrograms.free(y, x);
    }
}
