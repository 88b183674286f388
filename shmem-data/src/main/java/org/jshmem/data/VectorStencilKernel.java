package org.jshmem.data;

import java.lang.invoke.MethodHandles;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorSpecies;

/** A stencil's loop on the Vector API. It runs only as a copy that {@link StencilForm} has made. */
final class VectorStencilKernel implements StencilKernel {
    private static final VectorSpecies<Double> DOUBLES = 2 * DoubleVector.SPECIES_PREFERRED.length() > MIN_VECTOR_ROW
            ? DoubleVector.SPECIES_512
            : DoubleVector.SPECIES_PREFERRED;

    /** The JIT knows no exact class for a vector that a loop carries, and may box it unless it is cast to this. */
    private static final Class<? extends DoubleVector> EXACT =
            DoubleVector.zero(DOUBLES).getClass();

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
        // A row has up to three runs: a vector at its start, those that start on a multiple of their size, and a vector
        // at its end. Loads across two cache lines would cost a fifth more time. No branch picks the runs, since one
        // that was never taken would send this back to the interpreter.
        int last = source.length - DOUBLES.length();
        int aligned = (source.onLine - source.first) & (DOUBLES.length() - 1);
        int heads = Math.min(aligned, 1);
        int runs = heads + 1 + Math.min((last - aligned) & (DOUBLES.length() - 1), 1);
        // Each vector is stored after the loads of the next, so the two may overlap even where dest is read. Also, two
        // large arrays often start a whole number of MiB apart, and then Intel's CPUs take a load that follows the
        // store
        // for one that overlaps it, and run three times slower.
        int heldAt = dest.first;
        DoubleVector held = load(y, heldAt);
        for (int n = 0; n < source.rows * runs; n++) {
            int at = source.start(n / runs);
            int shift = dest.start(n / runs) - at;
            int run = n % runs + 1 - heads;
            int from = at + (run & 1) * aligned + (run >> 1) * last;
            int end = from + (run & 1) * (last - aligned) + 1;
            for (int i = from; i < end; i += DOUBLES.length()) {
                DoubleVector sum = load(x, i + o0).mul(w0);
                sum = CONTINUES ? load(partial, i - at).add(sum) : sum;
                sum = TERMS > 1 ? sum.add(load(x, i + o1).mul(w1)) : sum;
                sum = TERMS > 2 ? sum.add(load(x, i + o2).mul(w2)) : sum;
                sum = TERMS > 3 ? sum.add(load(x, i + o3).mul(w3)) : sum;
                sum = TERMS > 4 ? sum.add(load(x, i + o4).mul(w4)) : sum;
                sum = TERMS > 5 ? sum.add(load(x, i + o5).mul(w5)) : sum;
                sum = TERMS > 6 ? sum.add(load(x, i + o6).mul(w6)) : sum;
                sum = TERMS > 7 ? sum.add(load(x, i + o7).mul(w7)) : sum;
                sum = TERMS > 8 ? sum.add(load(x, i + o8).mul(w8)) : sum;
                sum = ADDS ? load(y, i + shift).add(sum) : sum;
                EXACT.cast(held).intoArray(y, heldAt);
                held = sum;
                heldAt = i + shift;
            }
        }
        EXACT.cast(held).intoArray(y, heldAt);
    }

    private static DoubleVector load(double[] array, int i) {
        return DoubleVector.fromArray(DOUBLES, array, i);
    }
}
