package org.jshmem.data;

import java.lang.invoke.MethodHandles;

/** A stencil's loop in plain Java. It runs only as a copy that {@link StencilForm} has made. */
final class PlainStencilKernel implements StencilKernel {
    private static final StencilForm FORM = StencilForm.of(MethodHandles.lookup());
    private static final int TERMS = FORM.points().size();
    private static final boolean CONTINUES = FORM.continues();
    private static final boolean ADDS = FORM.adds();
    private static final StencilPoint P0 = FORM.point(0);
    private static final StencilPoint P1 = FORM.point(1);
    private static final StencilPoint P2 = FORM.point(2);
    private static final StencilPoint P3 = FORM.point(3);
    private static final StencilPoint P4 = FORM.point(4);
    private static final StencilPoint P5 = FORM.point(5);
    private static final StencilPoint P6 = FORM.point(6);
    private static final StencilPoint P7 = FORM.point(7);
    private static final StencilPoint P8 = FORM.point(8);

    @Override
    public void apply(double[] weights, RowBand source, double[] partial, RowBand dest) {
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
        int o0 = P0.offset(source);
        int o1 = P1.offset(source);
        int o2 = P2.offset(source);
        int o3 = P3.offset(source);
        int o4 = P4.offset(source);
        int o5 = P5.offset(source);
        int o6 = P6.offset(source);
        int o7 = P7.offset(source);
        int o8 = P8.offset(source);
        double[] x = source.values;
        double[] y = dest.values;
        int end = source.length;
        for (int row = 0; row < source.rows; row++) {
            int at = source.start(row);
            int shift = dest.start(row) - at;
            for (int i = at; i < at + end; i++) {
                double sum = x[i + o0] * w0;
                sum = CONTINUES ? partial[i - at] + sum : sum;
                sum = TERMS > 1 ? sum + x[i + o1] * w1 : sum;
                sum = TERMS > 2 ? sum + x[i + o2] * w2 : sum;
                sum = TERMS > 3 ? sum + x[i + o3] * w3 : sum;
                sum = TERMS > 4 ? sum + x[i + o4] * w4 : sum;
                sum = TERMS > 5 ? sum + x[i + o5] * w5 : sum;
                sum = TERMS > 6 ? sum + x[i + o6] * w6 : sum;
                sum = TERMS > 7 ? sum + x[i + o7] * w7 : sum;
                sum = TERMS > 8 ? sum + x[i + o8] * w8 : sum;
                y[i + shift] = ADDS ? y[i + shift] + sum : sum;
            }
        }
    }
}
