package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.loops.CompileOptions;
import org.jshmem.loops.LoopSettings.CompileMode;
import org.jshmem.loops.LoopSite;
import org.jshmem.loops.code.BoundLoop;

/** Holds a compiled formula to the plain one on one PE, bit for bit, over several rounds of captured values. */
final class LoopOracle {
    private static final List<PointReduction> REDUCTIONS =
            List.of(PointReduction.SUM, PointReduction.MIN, PointReduction.MAX);

    /** Whether a formula runs only once the optimising JIT has its stages. Grids this small never get that far. */
    static volatile boolean waitsForJit;

    private LoopOracle() {}

    /** Returns in how many rounds the formula threw. In the others no point may have been left to the plain body. */
    static int check(String name, int pes, int[] shape, Function<LoopFields, PointLoop.Formula> formula) {
        return check(name, pes, shape, LoopFields::loop, formula, true);
    }

    static int check(
            String name,
            int pes,
            int[] shape,
            Function<LoopFields, PointLoop> loop,
            Function<LoopFields, PointLoop.Formula> formula,
            boolean allCompiled) {
        List<String> expected = run(1, "never", shape, loop, formula, false);
        List<String> found = run(pes, "always", shape, loop, formula, allCompiled);
        for (int n = 0; n < expected.size(); n++) {
            assertThat(found.get(n)).as("%s on %d PEs, line %d", name, pes, n).isEqualTo(expected.get(n));
        }
        return (int) expected.stream().filter("threw"::equals).count();
    }

    private static List<String> run(
            int pes,
            String mode,
            int[] shape,
            Function<LoopFields, PointLoop> loopOf,
            Function<LoopFields, PointLoop.Formula> formulaOf,
            boolean allCompiled) {
        List<String> lines = new ArrayList<>();
        Shmem.builder().pes(pes).set("loops_compile", mode).run(shmem -> {
            LoopFields fields = new LoopFields(shmem, shape);
            for (int round = 0; round < REDUCTIONS.size(); round++) {
                fields.reset(round);
                PointLoop loop = loopOf.apply(fields);
                PointLoop.Formula formula = formulaOf.apply(fields);
                PointReduction reduction = REDUCTIONS.get(round);
                LoopSite site =
                        LoopSite.of(formula, PeLoops.form(reduction, shape.length, loop.colour != PointLoop.NO_COLOUR));
                if (waitsForJit && mode.equals("always")) {
                    optimise(site, loop, reduction, formula);
                }
                shmem.barrierAll();
                long plainBefore = site.plainPoints();
                shmem.barrierAll();
                List<String> own = runRound(fields, loop, formula, round);
                if (allCompiled && own.size() > 1) {
                    assertThat(site.plainPoints())
                            .as("points that were not compiled")
                            .isEqualTo(plainBefore);
                }
                if (shmem.myPe() == 0) {
                    lines.addAll(own);
                }
            }
        });
        return lines;
    }

    private static void optimise(LoopSite site, PointLoop loop, PointReduction reduction, PointLoop.Formula formula) {
        TileSweep sweep = new TileSweep(loop.domain);
        sweep.begin(loop, reduction, formula);
        BoundLoop warmed = site.bind(sweep, new CompileOptions(CompileMode.ALWAYS, false, false, false), 1L << 32);
        if (warmed != null) {
            warmed.release();
            // Under auto, only code that has become fast is bound.
            assertThat(site.bind(sweep, new CompileOptions(CompileMode.AUTO, false, false, false), 0))
                    .as("code whose stages have all become fast")
                    .isNotNull();
        }
        sweep.end();
    }

    private static List<String> runRound(LoopFields fields, PointLoop loop, PointLoop.Formula formula, int round) {
        List<String> lines = new ArrayList<>();
        try {
            lines.add(
                    "result " + (round == 0 ? loop.sum(formula) : round == 1 ? loop.min(formula) : loop.max(formula)));
        } catch (ArithmeticException | IndexOutOfBoundsException | IllegalArgumentException e) {
            return List.of("threw");
        } catch (ShmemException e) {
            assertThat(e).hasMessageContaining(" threw ").hasMessageNotContaining("loops_compile");
            return List.of("threw");
        }
        int[][] points = allPoints(fields.x);
        for (Grid grid : fields.outputs()) {
            double[] values = grid.valuesAt(points);
            for (int n = 0; n < values.length; n++) {
                // The text keeps every bit but a NaN's.
                lines.add(grid.describe() + " point " + n + ": " + values[n]);
            }
        }
        return lines;
    }

    static int[][] allPoints(Grid grid) {
        int last = grid.size(grid.dimensions() - 1);
        int size = IntStream.range(0, grid.dimensions()).map(grid::size).reduce(1, (m, n) -> m * n);
        return IntStream.range(0, size)
                .mapToObj(n -> grid.dimensions() == 2
                        ? new int[] {n / last, n % last}
                        : new int[] {n / last / grid.size(1), n / last % grid.size(1), n % last})
                .toArray(int[][]::new);
    }
}
