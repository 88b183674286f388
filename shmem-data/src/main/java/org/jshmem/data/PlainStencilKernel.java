package org.jshmem.data;

import java.lang.invoke.MethodHandles;

/** A stencil's loop in plain Java. It runs only as a copy that {@link StencilKernel.Form} has made. */
final class PlainStencilKernel implements StencilKernel {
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
        for (int i = from; i < end; i++) {
            double sum = source[at0 + i] * w0;
            sum = CONTINUES ? partial[i] + sum : sum;
            sum = TERMS > 1 ? sum + source[at1 + i] * w1 : sum;
            sum = TERMS > 2 ? sum + source[at2 + i] * w2 : sum;
            sum = TERMS > 3 ? sum + source[at3 + i] * w3 : sum;
            sum = TERMS > 4 ? sum + source[at4 + i] * w4 : sum;
            sum = TERMS > 5 ? sum + source[at5 + i] * w5 : sum;
            sum = TERMS > 6 ? sum + source[at6 + i] * w6 : sum;
            sum = TERMS > 7 ? sum + source[at7 + i] * w7 : sum;
            sum = TERMS > 8 ? sum + source[at8 + i] * w8 : sum;
            dest[to + i] = ADDS ? dest[to + i] + sum : sum;
        }
        return end;
    }
}
