package org.jshmem.data;

/**
 * Numbers that a team's PEs share, with the arithmetic that an iterative solver needs. Every result has the same bits on
 * any PE count. All PEs of the team make the same calls, in the same order.
 *
 * @param <V> the implementing class
 */
public interface DistributedVector<V extends DistributedVector<V>> {
    /** {@return a new vector of zeros, which is laid out as this one is} Collective. */
    V like();

    /** Releases the vector's memory. Collective. Later calls throw IllegalStateException. */
    void free();

    /**
     * Sets every element to another vector's.
     *
     * @param x the other vector
     */
    void copyFrom(V x);

    /**
     * Multiplies every element by a number.
     *
     * @param a the number
     */
    void scale(double a);

    /**
     * Adds {@code a * x} to every element. The product is rounded first.
     *
     * @param a the factor
     * @param x another vector, or this one
     */
    void axpy(double a, V x);

    /**
     * Sets every element to {@code a * x + b * this}. The products are rounded first.
     *
     * @param a the factor of x
     * @param x another vector, or this one
     * @param b the factor of this vector
     */
    void axpby(double a, V x, double b);

    /**
     * {@return the exact sum of the rounded products of two vectors' elements, rounded once} Collective.
     *
     * @param x another vector, or this one
     */
    double dot(V x);
}
