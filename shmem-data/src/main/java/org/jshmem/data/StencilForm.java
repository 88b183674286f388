package org.jshmem.data;

import java.io.IOException;
import java.io.InputStream;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What a kernel is specialised for. Each form has its own copy of the kernel's class, in which it is a constant, so
 * the JIT compiles a loop with just those terms. Weights and strides are no part of it, so that new ones do not send
 * a program back to the interpreter.
 *
 * @param continues whether the sums of a single row start from {@code partial}, which an earlier pass left
 * @param adds whether the sums are added to dest, or replace it
 */
record StencilForm(List<StencilPoint> points, boolean continues, boolean adds, boolean vector) {
    private static final Map<StencilForm, StencilKernel> KERNELS = new ConcurrentHashMap<>();

    static StencilForm of(MethodHandles.Lookup copy) {
        try {
            return Objects.requireNonNull(MethodHandles.classData(copy, ConstantDescs.DEFAULT_NAME, StencilForm.class));
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot read a stencil kernel's form", e);
        }
    }

    StencilKernel kernel() {
        return KERNELS.computeIfAbsent(this, StencilForm::copyKernel);
    }

    /** Terms that the form lacks get any point, which is never read. */
    StencilPoint point(int term) {
        return points.get(term % points.size());
    }

    private StencilKernel copyKernel() {
        Class<?> kernel = vector ? VectorStencilKernel.class : PlainStencilKernel.class;
        try (InputStream code = kernel.getResourceAsStream(kernel.getSimpleName() + ".class")) {
            Class<?> copy = MethodHandles.lookup()
                    .defineHiddenClassWithClassData(Objects.requireNonNull(code).readAllBytes(), this, true)
                    .lookupClass();
            return (StencilKernel) copy.getDeclaredConstructor().newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new LinkageError("cannot specialise " + kernel.getName(), e);
        }
    }
}
