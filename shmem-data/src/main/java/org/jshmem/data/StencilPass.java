package org.jshmem.data;

import static org.jshmem.data.StencilKernel.MAX_TERMS;

import java.util.List;
import org.jshmem.data.Stencil.Term;

/** Some consecutive terms of a stencil, with the kernels that are specialised for them. Immutable. */
final class StencilPass {
    private final List<Term> terms;
    private final double[] weights = new double[MAX_TERMS];
    private final StencilKernel first;
    private final StencilKernel plain;

    private StencilPass(List<Term> terms, StencilKernel.Form form, boolean vector) {
        this.terms = terms;
        for (int t = 0; t < terms.size(); t++) {
            weights[t] = terms.get(t).weight();
        }
        this.first = form.kernel(vector);
        this.plain = form.kernel(false);
    }

    /** All passes but the last leave a partial sum. */
    static StencilPass[] of(List<Term> terms, boolean adds, boolean vector) {
        StencilPass[] passes = new StencilPass[Math.ceilDiv(terms.size(), MAX_TERMS)];
        for (int p = 0; p < passes.length; p++) {
            List<Term> some = terms.subList(p * MAX_TERMS, Math.min(terms.size(), (p + 1) * MAX_TERMS));
            passes[p] = new StencilPass(
                    some, new StencilKernel.Form(some.size(), p > 0, adds && p == passes.length - 1), vector);
        }
        return passes;
    }

    void findOffsets(TileLayout layout, int[] offsets) {
        for (int t = 0; t < terms.size(); t++) {
            Term term = terms.get(t);
            offsets[t] = term.plane() * layout.stride(0) + term.row() * layout.stride(1) + term.column();
        }
    }

    void apply(int[] offsets, double[] source, int at, double[] partial, double[] dest, int to, int count) {
        // A short row would never make the vector loop hot enough to be compiled, and until then it is slow.
        int done = count < 8 ? 0 : first.apply(weights, offsets, source, at, partial, dest, to, 0, count);
        if (done < count) {
            plain.apply(weights, offsets, source, at, partial, dest, to, done, count);
        }
    }
}
