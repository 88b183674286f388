package org.jshmem.spml;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.util.Objects;

/**
 * Access to one aligned word of a heap, as sign-extended bits. Every transport ends here or in the same VarHandle
 * modes, which is why all atomics on a word are atomic with each other.
 */
public final class WordAccess {
    /** How many elements to {@link #prefetch} before they are updated. */
    public static final int PREFETCH_RUN = 256;

    private static final VarHandle BYTE = ValueLayout.JAVA_BYTE.varHandle();
    private static final VarHandle SHORT = ValueLayout.JAVA_SHORT.varHandle();
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

    private WordAccess() {}

    /**
     * Returns its argument, with its exact class known to the JIT. The JDK's own type profiles are shared by every
     * segment in the JVM, so they soon say "any kind"; this call's profile sees heaps only.
     */
    public static MemorySegment exact(MemorySegment heap) {
        var _ = heap.isMapped();
        return heap;
    }

    /** An acquiring load of 1, 2, 4 or 8 bytes. */
    public static long load(MemorySegment memory, long offset, int width) {
        MemorySegment heap = exact(memory);
        return switch (width) {
            case 8 -> (long) LONG.getAcquire(heap, offset);
            case 4 -> (int) INT.getAcquire(heap, offset);
            case 2 -> (short) SHORT.getAcquire(heap, offset);
            default -> (byte) BYTE.getAcquire(heap, offset);
        };
    }

    /**
     * Brings scattered elements of an array into the cache. Atomics wait for their misses one at a time, while these
     * loads overlap.
     */
    public static void prefetch(
            MemorySegment memory, long offset, int width, long length, long[] indices, int from, int count) {
        MemorySegment heap = exact(memory);
        long sum = 0;
        for (int k = from; k < from + count; k++) {
            sum += (byte) BYTE.get(heap, offset + Objects.checkIndex(indices[k], length) * width);
        }
        // Never true, but the JIT would drop loads that nothing uses.
        if (sum == Long.MIN_VALUE) {
            VarHandle.fullFence();
        }
    }

    /** A releasing store of 1, 2, 4 or 8 bytes. */
    public static void store(MemorySegment memory, long offset, int width, long bits) {
        MemorySegment heap = exact(memory);
        switch (width) {
            case 8 -> LONG.setRelease(heap, offset, bits);
            case 4 -> INT.setRelease(heap, offset, (int) bits);
            case 2 -> SHORT.setRelease(heap, offset, (short) bits);
            default -> BYTE.setRelease(heap, offset, (byte) bits);
        }
    }

    /** Applies an operation whose result nobody needs. */
    public static void update(MemorySegment heap, long offset, int width, AtomicOp op, long operand) {
        if (op == AtomicOp.SET) {
            store(heap, offset, width, operand);
        } else {
            fetch(heap, offset, width, op, operand, 0);
        }
    }

    /** Applies an operation, and returns the word's earlier bits. */
    public static long fetch(MemorySegment heap, long offset, int width, AtomicOp op, long operand, long expected) {
        return width == 8
                ? fetchLong(exact(heap), offset, op, operand, expected)
                : fetchInt(exact(heap), offset, op, (int) operand, (int) expected);
    }

    private static long fetchLong(MemorySegment heap, long offset, AtomicOp op, long operand, long expected) {
        return switch (op) {
            case FETCH -> (long) LONG.getVolatile(heap, offset);
            case SET -> (long) LONG.getAndSet(heap, offset, operand);
            case ADD -> (long) LONG.getAndAdd(heap, offset, operand);
            case AND -> (long) LONG.getAndBitwiseAnd(heap, offset, operand);
            case OR -> (long) LONG.getAndBitwiseOr(heap, offset, operand);
            case XOR -> (long) LONG.getAndBitwiseXor(heap, offset, operand);
            case COMPARE_SWAP -> (long) LONG.compareAndExchange(heap, offset, expected, operand);
            case FLOAT_ADD -> addDouble(heap, offset, Double.longBitsToDouble(operand));
        };
    }

    private static int fetchInt(MemorySegment heap, long offset, AtomicOp op, int operand, int expected) {
        return switch (op) {
            case FETCH -> (int) INT.getVolatile(heap, offset);
            case SET -> (int) INT.getAndSet(heap, offset, operand);
            case ADD -> (int) INT.getAndAdd(heap, offset, operand);
            case AND -> (int) INT.getAndBitwiseAnd(heap, offset, operand);
            case OR -> (int) INT.getAndBitwiseOr(heap, offset, operand);
            case XOR -> (int) INT.getAndBitwiseXor(heap, offset, operand);
            case COMPARE_SWAP -> (int) INT.compareAndExchange(heap, offset, expected, operand);
            case FLOAT_ADD -> addFloat(heap, offset, Float.intBitsToFloat(operand));
        };
    }

    private static long addDouble(MemorySegment heap, long offset, double addend) {
        while (true) {
            long old = (long) LONG.getVolatile(heap, offset);
            long sum = Double.doubleToRawLongBits(Double.longBitsToDouble(old) + addend);
            if (LONG.weakCompareAndSet(heap, offset, old, sum)) {
                return old;
            }
        }
    }

    private static int addFloat(MemorySegment heap, long offset, float addend) {
        while (true) {
            int old = (int) INT.getVolatile(heap, offset);
            int sum = Float.floatToRawIntBits(Float.intBitsToFloat(old) + addend);
            if (INT.weakCompareAndSet(heap, offset, old, sum)) {
                return old;
            }
        }
    }
}
