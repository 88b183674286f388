package org.jshmem.solvers;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;
import org.jshmem.Team;
import org.jspecify.annotations.Nullable;

/** Which range of a vector's indices each PE of a team holds. Every PE knows all the ranges. */
final class VectorLayout {
    /** The most elements that one PE can hold, since they lie in one Java array. */
    static final int MAX_RANGE = Integer.MAX_VALUE - (1 << 16);

    final Team team;
    final int pe;
    final int pes;

    /** Each PE's first index, and then the length. */
    private final long[] starts;

    private final Map<VectorLayout, ElementMove> moves = new WeakHashMap<>();
    private final ArrayDeque<SoftReference<double[]>> reusable = new ArrayDeque<>();
    private double @Nullable [] scratch;

    VectorLayout(Team team, long[] starts) {
        this.team = team;
        this.pe = team.myPe();
        this.pes = team.nPes();
        this.starts = starts;
        for (int other = 0; other < pes; other++) {
            if (start(other + 1) - start(other) > MAX_RANGE) {
                throw new IllegalArgumentException("PE " + other + " would hold " + (start(other + 1) - start(other))
                        + " of a vector's " + length() + " elements, but the limit is " + MAX_RANGE
                        + ". Use more PEs.");
            }
        }
    }

    static VectorLayout even(Team team, long length) {
        long[] starts = new long[team.nPes() + 1];
        Arrays.setAll(starts, pe -> evenCut(length, pe, team.nPes()));
        return new VectorLayout(team, starts);
    }

    /** Where a part starts, if some things are cut into equal parts. */
    static long evenCut(long things, int part, int parts) {
        return things / parts * part + things % parts * part / parts;
    }

    /** The same ranges, without the indices from {@code length} on. */
    VectorLayout truncated(long length) {
        return length == length()
                ? this
                : new VectorLayout(
                        team,
                        Arrays.stream(starts)
                                .map(start -> Math.min(start, length))
                                .toArray());
    }

    long length() {
        return starts[pes];
    }

    long start(int pe) {
        return starts[pe];
    }

    long start() {
        return starts[pe];
    }

    long end() {
        return starts[pe + 1];
    }

    int size() {
        return (int) (end() - start());
    }

    boolean holds(long index) {
        return index >= start() && index < end();
    }

    boolean hasRangesOf(VectorLayout other) {
        return other == this || Arrays.equals(starts, other.starts);
    }

    ElementMove moveFrom(VectorLayout source) {
        ElementMove move = moves.get(source);
        if (move == null) {
            move = new ElementMove(source, this);
            moves.put(source, move);
        }
        return move;
    }

    /** An array for this PE's range. */
    double[] zeros() {
        while (!reusable.isEmpty()) {
            double[] values = reusable.pop().get();
            if (values != null) {
                Arrays.fill(values, 0);
                return values;
            }
        }
        return new double[size()];
    }

    /** Spares the next solve the collection and the page faults that new work vectors cost, while the heap has room. */
    void keepForReuse(double[] values) {
        reusable.push(new SoftReference<>(values));
    }

    /** Room for a vector that has been moved to these ranges, for the length of one call. */
    double[] scratch() {
        if (scratch == null) {
            scratch = new double[size()];
        }
        return scratch;
    }
}
