package org.jshmem.data;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** One pass over a row, for up to {@link #MAX_TERMS} of a stencil's terms. Both implementations give the same bits. */
interface StencilKernel {
    /** As many as leave room in the registers, and in the JIT's budget for inlining. */
    int MAX_TERMS = 9;

    /**
     * For i from {@code from}, sums the weights' products with {@code source[at + offset + i]} into {@code dest[to + i]}.
     *
     * @return the first i that is left to do: the vector kernel stops at the last whole vector before {@code end}
     */
    int apply(
            double[] weights,
            int[] offsets,
            double[] source,
            int at,
            double[] partial,
            double[] dest,
            int to,
            int from,
            int end);

    /**
     * What a kernel is specialised for. Each form has its own copy of the kernel's class, in which these are constants,
     * so the JIT compiles a loop with just those terms. The weights are no part of it, so that a program that makes a
     * new stencil for each step does not start again in the interpreter.
     *
     * @param continues whether the sum starts from {@code partial[i]}, which an earlier pass left
     * @param adds whether the sum is added to dest, or replaces it
     */
    record Form(int terms, boolean continues, boolean adds) {
        private static final AtomicReferenceArray<StencilKernel> KERNELS = new AtomicReferenceArray<>(8 * MAX_TERMS);

        static Form of(MethodHandles.Lookup copy) {
            try {
                return Objects.requireNonNull(MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, Form.class));
            } catch (IllegalAccessException e) {
                throw new LinkageError("cannot read a stencil kernel's form", e);
            }
        }

        StencilKernel kernel(boolean vector) {
            int slot = 8 * (terms - 1) + (continues ? 4 : 0) + (adds ? 2 : 0) + (vector ? 1 : 0);
            if (KERNELS.get(slot) == null) {
                KERNELS.compareAndSet(slot, null, copy(vector ? VectorStencilKernel.class : PlainStencilKernel.class));
            }
            return KERNELS.get(slot);
        }

        private StencilKernel copy(Class<? extends StencilKernel> kernel) {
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
