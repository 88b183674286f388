package org.jshmem.runtime;

import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jshmem.Compare;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.TimedCall;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jshmem.spml.WordAccess;
import org.jspecify.annotations.Nullable;

/** One PE's waits and tests on its short, int and long arrays. The arguments are those of {@link ElementSearch}. */
public final class ElementWaits {
    public static final long FOREVER = Long.MAX_VALUE;

    private final PeRuntime pe;
    private final ElementWaitReason[] forElement;
    private final ElementWaitReason[] forAny;

    ElementWaits(PeRuntime pe) {
        this.pe = pe;
        this.forElement = reasons(false);
        this.forAny = reasons(true);
    }

    public static long nanos(Duration timeout) {
        if (timeout.isNegative()) {
            throw new IllegalArgumentException("timeout " + timeout + " is negative");
        }
        return TimeUnit.NANOSECONDS.convert(timeout);
    }

    /** Waits for the element at a checked offset, and returns the value that matched. */
    public long until(ArrayRange array, long offset, Compare cmp, long value, long limit) {
        int width = array.width();
        long seen = WordAccess.load(array.memory, offset, width);
        if (ElementSearch.holds(cmp, seen, value, array.unsigned)) {
            return seen;
        }
        try (TimedCall _ = pe.observer.waiting(WaitKind.WAIT_UNTIL)) {
            long start = startOf(limit);
            ElementWaitReason reason = forElement[indexOf(array, cmp)];
            for (long state = Waiter.START; !ElementSearch.holds(cmp, seen, value, array.unsigned); ) {
                state = idle(state, array, reason, offset, value, start, limit);
                seen = WordAccess.load(array.memory, offset, width);
            }
            return seen;
        }
    }

    public void untilAll(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded, long limit) {
        ElementSearch.check(array, values, excluded);
        long miss = ElementSearch.firstMiss(array, 0, cmp, value, values, excluded);
        if (miss == ElementSearch.NONE) {
            return;
        }
        try (TimedCall _ = pe.observer.waiting(WaitKind.WAIT_UNTIL)) {
            long start = startOf(limit);
            long state = Waiter.START;
            for (long i = miss;
                    (i = ElementSearch.firstMiss(array, i, cmp, value, values, excluded)) != ElementSearch.NONE; ) {
                long wanted = ElementSearch.wanted(array, i, value, values);
                long offset = array.offset + i * array.width();
                state = idle(state, array, forElement[indexOf(array, cmp)], offset, wanted, start, limit);
            }
        }
    }

    public long untilAny(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded, long limit) {
        ElementSearch.check(array, values, excluded);
        if (ElementSearch.isEmpty(array, excluded)) {
            return ElementSearch.NONE;
        }
        long found = ElementSearch.any(array, cmp, value, values, excluded);
        if (found != ElementSearch.NONE) {
            return found;
        }
        try (TimedCall _ = pe.observer.waiting(WaitKind.WAIT_UNTIL)) {
            long start = startOf(limit);
            for (long state = Waiter.START;
                    (found = ElementSearch.any(array, cmp, value, values, excluded)) == ElementSearch.NONE; ) {
                state = idle(state, array, forAny[indexOf(array, cmp)], array.offset, array.length, start, limit);
            }
            return found;
        }
    }

    public BitSet untilSome(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded, long limit) {
        BitSet found = new BitSet();
        long first = untilAny(array, cmp, value, values, excluded, limit);
        if (first != ElementSearch.NONE) {
            ElementSearch.some(array, cmp, value, values, excluded, found);
            // It matched a moment ago, which keeps the answer from being empty.
            found.set((int) first);
        }
        return found;
    }

    public boolean testAll(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        ElementSearch.check(array, values, excluded);
        return tested(ElementSearch.firstMiss(array, 0, cmp, value, values, excluded) == ElementSearch.NONE);
    }

    public long testAny(ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        ElementSearch.check(array, values, excluded);
        long found = ElementSearch.any(array, cmp, value, values, excluded);
        tested(found != ElementSearch.NONE);
        return found;
    }

    public BitSet testSome(
            ArrayRange array, Compare cmp, long value, @Nullable Object values, @Nullable BitSet excluded) {
        ElementSearch.check(array, values, excluded);
        BitSet found = new BitSet();
        ElementSearch.some(array, cmp, value, values, excluded, found);
        tested(!found.isEmpty());
        return found;
    }

    /** Passes a test's result on, having made progress if it failed. */
    public boolean tested(boolean matched) {
        if (!matched) {
            pe.poll();
        }
        return matched;
    }

    private static long startOf(long limit) {
        return limit == FOREVER ? 0 : System.nanoTime();
    }

    private long idle(long state, ArrayRange array, ElementWaitReason reason, long a, long b, long start, long limit) {
        if (limit != FOREVER && System.nanoTime() - start >= limit) {
            pe.poll();
            throw pe.translate(new Fault(
                    Fault.FaultKind.TIMEOUT,
                    "PE " + pe.job.rank() + " waited " + limit / 1e9 + " s in vain for " + reason.describe(a, b)));
        }
        long next = pe.waiter.idle(state, reason, a, b);
        array.block.checkLive();
        return next;
    }

    private ElementWaitReason[] reasons(boolean any) {
        return Arrays.stream(Compare.values())
                .flatMap(
                        cmp -> Stream.of(new ElementWaitReason(cmp, any, false), new ElementWaitReason(cmp, any, true)))
                .toArray(ElementWaitReason[]::new);
    }

    private static int indexOf(ArrayRange array, Compare cmp) {
        return 2 * cmp.ordinal() + (array.unsigned ? 1 : 0);
    }

    /** Takes an offset, and the wanted value or, for any element, the number of elements. */
    private final class ElementWaitReason implements WaitReason {
        private final Compare cmp;
        private final boolean any;
        private final boolean unsigned;

        ElementWaitReason(Compare cmp, boolean any, boolean unsigned) {
            this.cmp = cmp;
            this.any = any;
            this.unsigned = unsigned;
        }

        @Override
        public String describe(long offset, long b) {
            SymmetricBlock block = pe.blocks.find(offset);
            if (block == null) {
                return "an element of an array that has been freed";
            }
            int width = block.type.bytes();
            long index = (offset - block.offset) / width;
            return any
                    ? "any of elements " + index + " to " + (index + b - 1) + " of a " + block + " to compare " + cmp
                    : "element " + index + " of a " + block + " to be " + cmp + " " + text(b, width) + " (it is "
                            + text(WordAccess.load(pe.memory, offset, width), width) + ")";
        }

        private String text(long bits, int width) {
            return unsigned
                    ? Long.toUnsignedString(bits & (-1L >>> (Long.SIZE - Byte.SIZE * width)))
                    : Long.toString(bits);
        }
    }
}
