package org.jshmem.data;

import static org.jshmem.data.StencilKernel.MAX_TERMS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jshmem.Shmem;

/** Some consecutive terms of a stencil, with the kernels that are specialised for them. Immutable. */
final class StencilPass {
    static {
        // On the module path, the vector kernel could not otherwise see the Vector API.
        ModuleLayer.boot()
                .findModule("jdk.incubator.vector")
                .ifPresent(vector -> StencilPass.class.getModule().addReads(vector));
    }

    private final double[] weights;
    private final StencilKernel best;
    private final StencilKernel plain;

    private StencilPass(double[] weights, List<StencilPoint> points, boolean continues, boolean adds) {
        this.weights = weights;
        this.best = new StencilForm(points, continues, adds, Shmem.usesVectorApi()).kernel();
        this.plain = new StencilForm(points, continues, adds, false).kernel();
    }

    /** All passes but the last leave a partial sum. */
    static List<StencilPass> of(double[] weights, List<StencilPoint> points, boolean adds) {
        List<StencilPass> passes = new ArrayList<>();
        for (int from = 0; from < points.size(); from += MAX_TERMS) {
            int to = Math.min(points.size(), from + MAX_TERMS);
            passes.add(new StencilPass(
                    Arrays.copyOfRange(weights, from, from + MAX_TERMS),
                    List.copyOf(points.subList(from, to)),
                    from > 0,
                    adds && to == points.size()));
        }
        return List.copyOf(passes);
    }

    void apply(RowBand source, double[] partial, RowBand dest) {
        (source.length < StencilKernel.MIN_VECTOR_ROW ? plain : best).apply(weights, source, partial, dest);
    }
}
