package org.jshmem.spml;

/**
 * Counts scalars that a program applies straight to a mapped heap. Going through a wrapped endpoint would cost several
 * times the operation itself.
 */
public interface WordCounter {
    // Numbers, not an enum, so that the JIT folds them.
    int STORE = 0;
    int LOAD = 1;
    int UPDATE = 2;
    int FETCH = 3;

    /** Takes one of the constants, which are named after {@link Endpoint}'s methods, and a world rank. */
    void count(int access, int pe, int width);
}
