package org.jshmem.data;

import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** A stencil's loop on the Vector API. It runs only as a copy that {@link StencilKernel.Form} has made. */
final class VectorStencilKernel implements StencilKernel {
    private static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED;
    private static final Form FORM = Form.of(MethodHandles.lookup());
    private static final int TERMS = FORM.terms();
    private static final boolean CONTINUES = FORM.continues();
    private static final boolean ADDS = FORM.adds();

    @Override
    public int apply(
            double[] weights,
            int[] offsets,
            double[] source,
            int at,
            double[] partial,
            double[] dest,
            int to,
            int from,
            int end) {
        // In locals, since the JIT must assume that a store to dest changes the weights.
        double w0 = weights[0];
        double w1 = weights[1];
        double w2 = weights[2];
        double w3 = weights[3];
        double w4 = weights[4];
        double w5 = weights[5];
        double w6 = weights[6];
        double w7 = weights[7];
        double w8 = weights[8];
        int at0 = at + offsets[0];
        int at1 = at + offsets[1];
        int at2 = at + offsets[2];
        int at3 = at + offsets[3];
        int at4 = at + offsets[4];
        int at5 = at + offsets[5];
        int at6 = at + offsets[6];
        int at7 = at + offsets[7];
        int at8 = at + offsets[8];
        int last = from + DOUBLES.loopBound(end - from);
        for (int i = from; i < last; i += DOUBLES.length()) {
            DoubleVector sum = load(source, at0 + i).mul(w0);
            sum = CONTINUES ? load(partial, i).add(sum) : sum;
            sum = TERMS > 1 ? sum.add(load(source, at1 + i).mul(w1)) : sum;
            sum = TERMS > 2 ? sum.add(load(source, at2 + i).mul(w2)) : sum;
            sum = TERMS > 3 ? sum.add(load(source, at3 + i).mul(w3)) : sum;
            sum = TERMS > 4 ? sum.add(load(source, at4 + i).mul(w4)) : sum;
            sum = TERMS > 5 ? sum.add(load(source, at5 + i).mul(w5)) : sum;
            sum = TERMS > 6 ? sum.add(load(source, at6 + i).mul(w6)) : sum;
            sum = TERMS > 7 ? sum.add(load(source, at7 + i).mul(w7)) : sum;
            sum = TERMS > 8 ? sum.add(load(source, at8 + i).mul(w8)) : sum;
            (ADDS ? load(dest, to + i).add(sum) : sum).intoArray(dest, to + i);
        }
        return last;
    }

    private static DoubleVector load(double[] array, int i) {
        return DoubleVector.fromArray(DOUBLES, array, i);
    }
}
