package org.jshmem.solvers;

/**
 * A matrix or a preconditioner, known only by what it does to a vector. A lambda serves:
 *
 * {@snippet :
 * LinearOperator<DoubleGrid> operator = (x, dest) -> x.apply(laplace, dest);
 * }
 *
 * @param <V> the class of the vectors
 */
@FunctionalInterface
public interface LinearOperator<V> {
    /**
     * Sets one vector to this operator's product with another. A solver calls it on all PEs, so it may be collective.
     *
     * @param x the vector to multiply, whose elements must stay as they are
     * @param dest another vector, all of whose elements are to be set, whatever they hold
     */
    void multiply(V x, V dest);
}
