package org.jshmem.spml;

/**
 * One context's way to the peers of one transport. Thread-safe. PEs are world ranks, offsets count bytes in the
 * target's heap, and a local side is as {@link LocalBuffers} describes. Callers have checked all of them.
 *
 * <p>Operations may take effect in any order, even on one word, unless a fence or a quiet lies between them. They may
 * be held back for about a millisecond, or until a flush. The default methods are right for any transport.
 */
public interface Endpoint {
    /** Writes one aligned word of 1, 2, 4 or 8 bytes, whole. */
    void store(int pe, long offset, int width, long bits);

    /** Reads one such word, sign-extended. */
    long load(int pe, long offset, int width);

    /** Returns when the local side may be reused. */
    void put(int pe, long offset, Object local, long at, long bytes);

    /** A put that may read the local side at any time until a quiet. */
    default void putNbi(int pe, long offset, Object local, long at, long bytes) {
        put(pe, offset, local, at, bytes);
    }

    /** A put, then a SET or ADD on the 8-byte signal, which nobody sees before the data. */
    void putSignal(int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value);

    /** A {@link #putSignal} that may read the local side at any time until a quiet. */
    default void putSignalNbi(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        putSignal(pe, offset, local, at, bytes, signal, op, value);
    }

    /** Returns with the data in place. */
    void get(int pe, long offset, Object local, long at, long bytes);

    /** The data is in place after a quiet. */
    void getNbi(int pe, long offset, Object local, long at, long bytes);

    /** An atomic on a word of 4 or 8 bytes, with no result. It is neither FETCH nor COMPARE_SWAP. */
    void update(int pe, long offset, int width, AtomicOp op, long operand);

    /** An atomic that returns the word's earlier bits, sign-extended. Only COMPARE_SWAP reads {@code expected}. */
    long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected);

    /** An atomic whose result is in the local side after a quiet. */
    void fetchNbi(int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at);

    /**
     * Reads the elements of this width that {@code count} indices name, from {@code indices[from]} on, into consecutive
     * elements of a local array. An index counts elements from {@code offset}. They are in place after a quiet, and
     * the indices may be reused on return.
     */
    default void getIndexedNbi(
            int pe, long offset, int width, long[] indices, int from, int count, Object local, long at) {
        for (int i = 0; i < count; i++) {
            LocalBuffers.store(
                    local, at + (long) i * width, width, load(pe, offset + indices[from + i] * width, width));
        }
    }

    /** An {@link #update} of each element that those indices name, with consecutive operands from a local array. */
    default void updateIndexed(
            int pe, long offset, int width, AtomicOp op, long[] indices, int from, int count, Object local, long at) {
        for (int i = 0; i < count; i++) {
            update(
                    pe,
                    offset + indices[from + i] * width,
                    width,
                    op,
                    LocalBuffers.load(local, at + (long) i * width, width));
        }
    }

    /** Sends what is held back for one PE, without waiting. */
    void flush(int pe);

    /**
     * Makes earlier puts, stores and atomics on one PE take effect before any later operation on it. It need not
     * complete them, and it orders no earlier get.
     */
    default void fence(int pe) {
        quiet(pe);
    }

    /** A {@link #fence(int)} for each PE. */
    default void fence() {
        quiet();
    }

    /** Completes all earlier operations on one PE. */
    void quiet(int pe);

    /** Completes all earlier operations. */
    void quiet();

    /** Whether every operation is done on return, so that a quiet need not call this endpoint. */
    default boolean isImmediate() {
        return false;
    }

    /**
     * Whether all operations on one PE, gets included, take effect and complete in the order of their calls, so that a
     * fence need not call this endpoint. The answer never changes.
     */
    default boolean keepsOrder() {
        return isImmediate();
    }

    /** Releases this endpoint, after a quiet. */
    void close();
}
