package org.jshmem;

import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jshmem.mca.Fault;
import org.jshmem.monitoring.Span;
import org.jshmem.monitoring.profile.Wait;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiting;
import org.jshmem.spml.Words;
import org.jspecify.annotations.Nullable;

/** One PE's waits and tests on its short, int and long arrays. The arguments are those of {@link Search}. */
final class Waits {
    static final long FOREVER = Long.MAX_VALUE;

    private final Pe pe;
    private final Reason[] forElement;
    private final Reason[] forAny;

    Waits(Pe pe) {
        this.pe = pe;
        this.forElement = reasons(false);
        this.forAny = reasons(true);
    }

    static long nanos(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("timeout " + timeout + " is negative");
        }
        return TimeUnit.NANOSECONDS.convert(timeout);
    }

    /** Waits for the element at a checked offset, and returns the value that matched. */
    long until(ArrayRange array, long offset, Compare cmp, long value, long limit) {
        int width = array.width();
        long seen = Words.load(array.memory, offset, width);
        if (Search.holds(cmp, seen, value, array.unsigned)) {
            return seen;
        }
        try (Span _ = pe.observer.waiting(Wait.WAIT_UNTIL)) {
            long start = startOf(limit);
            Reason reason = forElement[indexOf(array, cmp)];
            for (long state = Waiting.START; !Search.holds(cmp, seen, value, array.unsigned); ) {
                state = idle(state, array, reason, offset, value, start, limit);
                seen = Words.load(array.memory, offset, width);
            }
            return seen;
        }
    }

    void untilAll(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded, long limit) {
        Search.check(array, values, excluded);
        long miss = Search.firstMiss(array, 0, cmp, value, values, excluded);
        if (miss == Search.NONE) {
            return;
        }
        try (Span _ = pe.observer.waiting(Wait.WAIT_UNTIL)) {
            long start = startOf(limit);
            long state = Waiting.START;
            for (long i = miss; (i = Search.firstMiss(array, i, cmp, value, values, excluded)) != Search.NONE; ) {
                long wanted = Search.wanted(array, i, value, values);
                long offset = array.offset + i * array.width();
                state = idle(state, array, forElement[indexOf(array, cmp)], offset, wanted, start, limit);
            }
        }
    }

    long untilAny(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded, long limit) {
        Search.check(array, values, excluded);
        if (Search.isEmpty(array, excluded)) {
            return Search.NONE;
        }
        long found = Search.any(array, cmp, value, values, excluded);
        if (found != Search.NONE) {
            return found;
        }
        try (Span _ = pe.observer.waiting(Wait.WAIT_UNTIL)) {
            long start = startOf(limit);
            for (long state = Waiting.START;
                    (found = Search.any(array, cmp, value, values, excluded)) == Search.NONE; ) {
                state = idle(state, array, forAny[indexOf(array, cmp)], array.offset, array.length, start, limit);
            }
            return found;
        }
    }

    BitSet untilSome(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded, long limit) {
        BitSet found = new BitSet();
        long first = untilAny(array, cmp, value, values, excluded, limit);
        if (first != Search.NONE) {
            Search.some(array, cmp, value, values, excluded, found);
            // It matched a moment ago, which keeps the answer from being empty.
            found.set((int) first);
        }
        return found;
    }

    boolean testAll(ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        Search.check(array, values, excluded);
        return tested(Search.firstMiss(array, 0, cmp, value, values, excluded) == Search.NONE);
    }

    long testAny(ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        Search.check(array, values, excluded);
        long found = Search.any(array, cmp, value, values, excluded);
        tested(found != Search.NONE);
        return found;
    }

    BitSet testSome(ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        Search.check(array, values, excluded);
        BitSet found = new BitSet();
        Search.some(array, cmp, value, values, excluded, found);
        tested(!found.isEmpty());
        return found;
    }

    /** Passes a test's result on, having made progress if it failed. */
    boolean tested(boolean matched) {
        if (!matched) {
            pe.poll();
        }
        return matched;
    }

    private static long startOf(long limit) {
        return limit == FOREVER ? 0 : System.nanoTime();
    }

    private long idle(long state, ArrayRange array, Reason reason, long a, long b, long start, long limit) {
        if (limit != FOREVER && System.nanoTime() - start >= limit) {
            pe.poll();
            throw pe.translate(new Fault(
                    Fault.Kind.TIMEOUT,
                    "PE " + pe.job.rank() + " waited " + limit / 1e9 + " s in vain for " + reason.describe(a, b)));
        }
        long next = pe.waiting.idle(state, reason, a, b);
        array.block.checkLive();
        return next;
    }

    private Reason[] reasons(boolean any) {
        return Arrays.stream(Compare.values())
                .flatMap(cmp -> Stream.of(new Reason(cmp, any, false), new Reason(cmp, any, true)))
                .toArray(Reason[]::new);
    }

    private static int indexOf(ArrayRange array, Compare cmp) {
        return 2 * cmp.ordinal() + (array.unsigned ? 1 : 0);
    }

    /** Takes an offset, and the wanted value or, for any element, the number of elements. */
    private final class Reason implements WaitReason {
        private final Compare cmp;
        private final boolean any;
        private final boolean unsigned;

        Reason(Compare cmp, boolean any, boolean unsigned) {
            this.cmp = cmp;
            this.any = any;
            this.unsigned = unsigned;
        }

        @Override
        public String describe(long offset, long b) {
            Block block = pe.blocks.find(offset);
            if (block == null) {
                return "an element of an array that has been freed";
            }
            int width = block.type.bytes();
            long index = (offset - block.offset) / width;
            return any
                    ? "any of elements " + index + " to " + (index + b - 1) + " of a " + block + " to compare " + cmp
                    : "element " + index + " of a " + block + " to be " + cmp + " " + text(b, width) + " (it is "
                            + text(Words.load(pe.memory, offset, width), width) + ")";
        }

        private String text(long bits, int width) {
            return unsigned
                    ? Long.toUnsignedString(bits & (-1L >>> (Long.SIZE - Byte.SIZE * width)))
                    : Long.toString(bits);
        }
    }
}
