package org.jshmem.collectives;

import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jshmem.mca.Fault;
import org.jshmem.spml.*;
import org.jspecify.annotations.Nullable;

/** A team below the API. Offsets are bytes in the heap, counts and strides are elements, ranks are the group's. */
public final class Group {
    private final Spml spml;
    private final int[] pes;
    private final long[] blocks;
    private final int rank;
    private final Port port;
    private final MemorySegment heap;
    private final WaitReason reason = (pe, call) -> "PE " + pe + " in " + Call.values()[(int) call];
    private long epoch;

    Group(Spml spml, int[] pes, long[] blocks) {
        this.spml = spml;
        this.pes = pes;
        this.blocks = blocks;
        this.rank = Arrays.stream(pes).boxed().toList().indexOf(spml.member().rank());
        this.port = spml.open(Traffic.INTERNAL, pes);
        this.heap = spml.member().heap().memory();
    }

    static long reserve(Spml spml, int size) {
        return spml.member().heap().pool().allocate(128L * size, 64);
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return pes.length;
    }

    public int[] worldPes() {
        return pes.clone();
    }

    public void sync(Call call) {
        exchange(call, 0, 0, 0, 0);
    }

    public long agree(Call call, long a, long b, long c, long vote) {
        return Arrays.stream(exchange(call, a, b, c, vote)).max().orElseThrow();
    }

    public void broadcast(ElementType t, long dest, long source, long count, int root) {
        exchange(Call.BROADCAST, dest, count, root, 0);
        port.get(root, source, heap, dest, count * t.bytes());
        sync(Call.BROADCAST);
    }

    public void gather(ElementType t, long dest, long source, long count, int root) {
        exchange(Call.GATHER, dest, count, root, 0);
        for (int pe = 0; rank == root && pe < size(); pe++) {
            port.get(pe, source, heap, dest + pe * count * t.bytes(), count * t.bytes());
        }
        sync(Call.GATHER);
    }

    public void scatter(ElementType t, long dest, long source, long count, int root) {
        exchange(Call.SCATTER, dest, count, root, 0);
        port.get(root, source + rank * count * t.bytes(), heap, dest, count * t.bytes());
        sync(Call.SCATTER);
    }

    public long collect(ElementType t, long dest, long destCapacity, long source, long count) {
        long[] counts = exchange(Call.COLLECT, dest, source, 0, count);
        long total = Arrays.stream(counts).sum();
        if (total > destCapacity) {
            throw new IllegalArgumentException("dest holds " + destCapacity + " elements, but the PEs give " + total);
        }
        long at = dest;
        for (int pe = 0; pe < size(); pe++) {
            port.get(pe, source, heap, at, counts[pe] * t.bytes());
            at += counts[pe] * t.bytes();
        }
        sync(Call.COLLECT);
        return total;
    }

    public void fcollect(ElementType t, long dest, long source, long count) {
        collect(t, dest, Long.MAX_VALUE, source, count);
    }

    public void alltoall(ElementType t, long dest, long source, long count) {
        alltoalls(t, dest, 1, source, 1, count);
    }

    public void alltoalls(ElementType t, long dest, long destStride, long source, long sourceStride, long count) {
        exchange(Call.ALLTOALLS, dest, source, count, 0);
        int w = t.bytes();
        for (int pe = 0; pe < size(); pe++) {
            for (long k = 0; k < count; k++) {
                long from = source + (rank * count + k) * sourceStride * w;
                port.getNbi(pe, from, heap, dest + (pe * count + k) * destStride * w, w);
            }
        }
        port.quiet();
        sync(Call.ALLTOALLS);
    }

    public void reduce(Operator op, ElementType t, long dest, long source, long count) {
        fold(Call.REDUCE, op, t, dest, source, count, size());
    }

    public void reduceTo(Operator op, ElementType t, long dest, long source, long count, int root) {
        fold(Call.REDUCE_TO, op, t, dest, source, count, rank == root ? size() : -1);
    }

    public void inscan(Operator op, ElementType t, long dest, long source, long count) {
        fold(Call.INSCAN, op, t, dest, source, count, rank + 1);
    }

    public void exscan(Operator op, ElementType t, long dest, long source, long count) {
        fold(Call.EXSCAN, op, t, dest, source, count, rank);
    }

    public void reduceScatter(Operator op, ElementType t, long dest, long source, long count) {
        fold(Call.REDUCE_SCATTER, op, t, dest, source + rank * count * t.bytes(), count, size());
    }

    public long reduceValue(Operator op, ElementType t, long bits) {
        return Arrays.stream(exchange(Call.REDUCE_VALUE, op.ordinal(), 0, 0, bits))
                .reduce((x, y) -> combine(op, t, x, y))
                .orElseThrow();
    }

    public long exscanValue(Operator op, long value) {
        return Arrays.stream(exchange(Call.EXSCAN_VALUE, op.ordinal(), 0, 0, value), 0, rank)
                .reduce(identity(op, ElementType.LONG), (x, y) -> combine(op, ElementType.LONG, x, y));
    }

    public long broadcastValue(ElementType t, long bits, int root) {
        return exchange(Call.BROADCAST_VALUE, t.ordinal(), root, 0, bits)[root];
    }

    public void reduceArray(Operator op, ElementType t, Object longOrDoubleArray, int length) {
        exchange(Call.REDUCE_ARRAY, length, 0, 0, 0);
        MemorySegment all = longOrDoubleArray instanceof long[] a
                ? MemorySegment.ofArray(a)
                : MemorySegment.ofArray((double[]) longOrDoubleArray);
        for (long i = 0; i < length; i++) {
            all.setAtIndex(JAVA_LONG, i, reduceValue(op, t, all.getAtIndex(JAVA_LONG, i)));
        }
    }

    public long[] allgatherValue(Call call, long value) {
        return exchange(call, 0, 0, 0, value);
    }

    public @Nullable Group split(Call call, int @Nullable [] ranks) {
        long[] all = allgatherValue(call, ranks == null ? 0 : reserve(spml, ranks.length));
        return ranks == null
                ? null
                : new Group(
                        spml,
                        IntStream.of(ranks).map(r -> pes[r]).toArray(),
                        IntStream.of(ranks).mapToLong(r -> all[r]).toArray());
    }

    public void destroy() {
        sync(Call.DESTROY);
        port.close("the team was destroyed");
        spml.member().heap().pool().free(blocks[rank]);
    }

    private void fold(Call call, Operator op, ElementType t, long dest, long source, long count, int upTo) {
        exchange(call, dest, count, op.ordinal(), 0);
        int w = t.bytes();
        MemorySegment sum = MemorySegment.ofArray(new long[(int) count + 1]);
        MemorySegment in = MemorySegment.ofArray(new long[(int) count + 1]);
        for (long i = 0; i < count; i++) {
            Words.store(sum, i * w, w, identity(op, t));
        }
        for (int pe = 0; pe < upTo; pe++) {
            port.get(pe, source, in, 0, count * w);
            for (long i = 0; i < count * w; i += w) {
                long next = Words.load(in, i, w);
                Words.store(sum, i, w, pe == 0 ? next : combine(op, t, Words.load(sum, i, w), next));
            }
        }
        sync(call);
        MemorySegment.copy(sum, 0, heap, dest, upTo < 0 ? 0 : count * w);
    }

    private static long identity(Operator op, ElementType t) {
        boolean real = t == ElementType.FLOAT || t == ElementType.DOUBLE;
        long max = Long.MAX_VALUE >> (64 - 8 * t.bytes());
        return switch (op) {
            case PROD -> real ? bits(t, 1) : 1;
            case MIN -> real ? bits(t, Double.POSITIVE_INFINITY) : max;
            case MAX -> real ? bits(t, Double.NEGATIVE_INFINITY) : ~max;
            case AND -> -1;
            default -> 0;
        };
    }

    private static long bits(ElementType t, double value) {
        return t == ElementType.FLOAT ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
    }

    private static long combine(Operator op, ElementType t, long x, long y) {
        boolean real = t == ElementType.FLOAT || t == ElementType.DOUBLE;
        double a = t == ElementType.FLOAT ? Float.intBitsToFloat((int) x) : Double.longBitsToDouble(x);
        double b = t == ElementType.FLOAT ? Float.intBitsToFloat((int) y) : Double.longBitsToDouble(y);
        return switch (op) {
            case SUM -> real ? bits(t, a + b) : x + y;
            case PROD -> real ? bits(t, a * b) : x * y;
            case MIN -> real ? bits(t, Math.min(a, b)) : Math.min(x, y);
            case MAX -> real ? bits(t, Math.max(a, b)) : Math.max(x, y);
            case AND -> x & y;
            case OR -> x | y;
            case XOR -> x ^ y;
        };
    }

    private long[] exchange(Call call, long a, long b, long c, long value) {
        long[] card = {call.ordinal(), a, b, c, value};
        long bank = (++epoch & 1) * 64L * size();
        for (int pe = 0; pe < size(); pe++) {
            long slot = blocks[pe] + bank + 64L * rank;
            port.putSignal(pe, slot + 8, card, 0, 40, slot, AtomicOp.SET, epoch);
        }
        long[] values = new long[size()];
        for (int pe = 0; pe < size(); pe++) {
            long slot = blocks[rank] + bank + 64L * pe;
            for (long state = Waiting.START; Words.load(heap, slot, 8) != epoch; ) {
                state = spml.member().waiting().idle(state, reason, pes[pe], call.ordinal());
            }
            for (int i = 0; i < 4; i++) {
                if (Words.load(heap, slot + 8 + 8 * i, 8) != card[i]) {
                    throw new Fault(
                            Fault.Kind.MISMATCH, "PE " + pes[rank] + " and PE " + pes[pe] + " disagree on " + call);
                }
            }
            values[pe] = Words.load(heap, slot + 40, 8);
        }
        return values;
    }
}
