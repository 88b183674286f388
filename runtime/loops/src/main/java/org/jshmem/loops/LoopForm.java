package org.jshmem.loops;

import java.lang.reflect.Method;

/**
 * What the compiler must know of a loop beside its body. Callers keep one object for each form.
 *
 * @param method what the loop calls on its body. It takes the point, which has the methods {@code i}, {@code j} and
 *     {@code k}, and returns nothing or a double
 * @param gridClass the superclass of the grids, whose methods {@code at} and {@code set} take the point
 * @param coloured whether it runs only on the points of one parity
 */
public record LoopForm(Method method, Class<?> gridClass, int dimensions, boolean coloured, LoopResult result) {}
