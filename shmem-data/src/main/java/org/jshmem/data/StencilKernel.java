package org.jshmem.data;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** One pass over some rows, for up to {@link #MAX_TERMS} of a stencil's terms. Both implementations give the same bits. */
interface StencilKernel {
    /** As many as leave room in the registers, and in the JIT's budget for inlining. */
    int MAX_TERMS = 9;

    /**
     * Sums the weights' products with the points around each of the source's, into dest.
     *
     * @param from the first column to do
     * @return the first column that is left to do: the vector kernel stops after the last whole vector
     */
    int apply(double[] weights, RowBand source, double[] partial, RowBand dest, int from);

    /** Where a term's point lies from the centre. In two dimensions the plane is 0. */
    record StencilPoint(int plane, int row, int column) {
        int offset(RowBand band) {
            return plane * band.planeStride + row * band.rowStride + column;
        }
    }

    /**
     * What a kernel is specialised for. Each form has its own copy of the kernel's class, in which it is a constant, so
     * the JIT compiles a loop with just those terms. Weights and strides are no part of it, so that new ones do not send
     * a program back to the interpreter.
     *
     * @param continues whether the sums of a single row start from {@code partial}, which an earlier pass left
     * @param adds whether the sums are added to dest, or replace it
     */
    record Form(List<StencilPoint> points, boolean continues, boolean adds, boolean vector) {
        private static final Map<Form, StencilKernel> KERNELS = new ConcurrentHashMap<>();

        static Form of(MethodHandles.Lookup copy) {
            try {
                return Objects.requireNonNull(MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, Form.class));
            } catch (IllegalAccessException e) {
                throw new LinkageError("cannot read a stencil kernel's form", e);
            }
        }

        StencilKernel kernel() {
            return KERNELS.computeIfAbsent(this, Form::copyKernel);
        }

        /** Terms that the form lacks get any point, which is never read. */
        StencilPoint point(int term) {
            return points.get(term % points.size());
        }

        private StencilKernel copyKernel() {
            Class<?> kernel = vector ? VectorStencilKernel.class : PlainStencilKernel.class;
            try (InputStream code = kernel.getResourceAsStream(kernel.getSimpleName() + ".class")) {
                Class<?> copy = MethodHandles.lookup()
                        .defineHiddenClassWithClassData(
                                Objects.requireNonNull(code).readAllBytes(), this, true)
                        .lookupClass();
                return (StencilKernel) copy.getDeclaredConstructor().newInstance();
            } catch (IOException | ReflectiveOperationException e) {
                throw new LinkageError("cannot specialise " + kernel.getName(), e);
            }
        }
    }
}
