package org.jshmem.solvers;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongToDoubleFunction;
import org.jshmem.Checkpoint;
import org.jshmem.ReduceOp;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.data.DistributedVector;
import org.jshmem.data.files.NpyFile;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.ExactSumBatch;
import org.jshmem.internal.TeamInternals;

/**
 * A vector of doubles, of which each PE of a team holds one private range. Indices are global, and count from 0. Every
 * result has the same bits on any PE count, a NaN's payload apart. A {@link Checkpoint} restores it on any PE count.
 *
 * <p>A vector that is given as an argument must have the same length and team, or IllegalArgumentException is thrown. If
 * its ranges differ, the call moves its elements, and waits for the PEs that hold them. So all PEs of the team make such
 * calls, and the collective ones, in the same order. One thread at a time uses a vector.
 */
public final class DenseVector implements DistributedVector<DenseVector>, Checkpoint.Distributed {
    private static final double[] NO_VALUES = {};

    final VectorLayout layout;

    /** Counts the team's vectors from 1, and so is the same on all its PEs. */
    final long number;

    /** This PE's range. A swap replaces the array. */
    double[] values;

    private final NamedCalls calls;
    private final Map<DenseVector, CompoundCall> dotCalls = new WeakHashMap<>();
    private boolean freed;

    private DenseVector(VectorLayout layout, double[] values) {
        this.layout = layout;
        this.values = values;
        this.number = TeamInternals.nextVectorNumber(layout.team);
        this.calls = new NamedCalls(layout.team, toString(), number);
    }

    /**
     * Makes a vector of zeros, of which the PEs hold equal ranges. Collective. A vector that a matrix will multiply is
     * best made by that matrix, since its elements then need not move.
     *
     * @param team the PEs that share the vector
     * @param length 0 or more, and the same on all PEs; one PE holds fewer than 2<sup>31</sup> elements
     * @return the vector
     * @throws ShmemException on every PE, if any has no room for its range
     */
    public static DenseVector create(Team team, long length) {
        if (length < 0) {
            throw new IllegalArgumentException("the vector's length is " + length + ", but it must not be negative");
        }
        String description = "DenseVector.create(length " + length + ")";
        try (CompoundCall call = new CompoundCall(team, "DenseVector.create", description, length).open()) {
            call.awaitAllPes();
            return allocate(call, VectorLayout.even(team, length));
        }
    }

    /**
     * Makes a vector from a NumPy file with one dimension. Narrower numbers are widened. Collective.
     *
     * @param team the PEs that share the vector
     * @param path a file that all PEs see
     * @return the vector, with equal ranges
     * @throws ShmemException on every PE, if any cannot read the file or it holds anything else
     */
    public static DenseVector readNpy(Team team, Path path) {
        return NpyFile.readVector(
                team, path, DenseVector.class, double.class, length -> create(team, length), DenseVector::free);
    }

    /** One step of an open call. */
    static DenseVector allocate(CompoundCall call, VectorLayout layout) {
        double[][] values = {NO_VALUES};
        call.onEveryPe(
                "make a vector of " + layout.length() + " elements",
                HeapSteps.explained(() -> values[0] = layout.zeros(), () -> {}));
        return new DenseVector(layout, values[0]);
    }

    /** {@return a new vector of zeros, with the same ranges} Collective. */
    @Override
    public DenseVector like() {
        checkLive();
        try (CompoundCall call = calls.open("DenseVector.like")) {
            return allocate(call, layout);
        }
    }

    @Override
    public void free() {
        checkLive();
        try (CompoundCall call = calls.open("DenseVector.free")) {
            call.awaitAllPes();
        }
        freed = true;
        values = NO_VALUES;
    }

    /** {@return the team that shares this vector} */
    public Team team() {
        checkLive();
        return layout.team;
    }

    /** {@return the number of elements on all PEs together} */
    public long length() {
        return layout.length();
    }

    /** {@return the first index of this PE's range} */
    public long start() {
        return layout.start();
    }

    /** {@return the index after the last of this PE's range} An empty range ends where it starts. */
    public long end() {
        return layout.end();
    }

    /**
     * {@return an element of this PE's range}
     *
     * @param i its global index, from {@link #start()} up to {@link #end()}
     */
    public double getLocal(long i) {
        return values[offset(i)];
    }

    /**
     * Sets an element of this PE's range.
     *
     * @param i its global index, from {@link #start()} up to {@link #end()}
     * @param value its new value
     */
    public void setLocal(long i, double value) {
        values[offset(i)] = value;
    }

    /**
     * Sets every element of this PE's range. It waits for nobody.
     *
     * @param function the value at each global index
     */
    public void fill(LongToDoubleFunction function) {
        Objects.requireNonNull(function, "function");
        checkLive();
        double[] y = values;
        long start = start();
        for (int i = 0; i < y.length; i++) {
            y[i] = function.applyAsDouble(start + i);
        }
    }

    /**
     * Adds a number to every element. It waits for nobody.
     *
     * @param a the number
     */
    public void addScalar(double a) {
        checkLive();
        double[] y = values;
        for (int i = 0; i < y.length; i++) {
            y[i] += a;
        }
    }

    @Override
    public void scale(double a) {
        checkLive();
        double[] y = values;
        for (int i = 0; i < y.length; i++) {
            y[i] *= a;
        }
    }

    @Override
    public void copyFrom(DenseVector x) {
        System.arraycopy(inOwnRanges("DenseVector.copyFrom", x), 0, values, 0, values.length);
    }

    @Override
    public void axpy(double a, DenseVector x) {
        RangeKernels.axpy(a, inOwnRanges("DenseVector.axpy", x), values, 0, values.length);
    }

    @Override
    public void axpby(double a, DenseVector x, double b) {
        double[] xs = inOwnRanges("DenseVector.axpby", x);
        double[] y = values;
        for (int i = 0; i < y.length; i++) {
            y[i] = a * xs[i] + b * y[i];
        }
    }

    /**
     * Sets every element to a function of its own value and another vector's.
     *
     * @param x the other vector
     * @param function takes this vector's value first; it is called once for each element
     */
    public void combine(DenseVector x, DoubleBinaryOperator function) {
        Objects.requireNonNull(function, "function");
        double[] xs = inOwnRanges("DenseVector.combine", x);
        double[] y = values;
        for (int i = 0; i < y.length; i++) {
            y[i] = function.applyAsDouble(y[i], xs[i]);
        }
    }

    /**
     * Swaps the elements of two vectors. Each keeps its ranges and its place in a checkpoint. With equal ranges it copies
     * nothing.
     *
     * @param other the other vector
     */
    public void swapWith(DenseVector other) {
        requireFit("other", other);
        if (layout.hasRangesOf(other.layout)) {
            double[] own = values;
            values = other.values;
            other.values = own;
            return;
        }
        try (NamedCalls call = calls.openExchanges("DenseVector.swapWith", other.number, NamedCalls.NO_VECTOR)) {
            layout.moveFrom(other.layout).run(call, other.values, layout.scratch());
            other.layout.moveFrom(layout).run(call, values, other.values);
            System.arraycopy(layout.scratch(), 0, values, 0, values.length);
        }
    }

    @Override
    public double dot(DenseVector x) {
        requireFit("x", x);
        CompoundCall dot = dotCalls.get(x);
        if (dot == null) {
            dot = calls.withVector("DenseVector.dot", x.number);
            dotCalls.put(x, dot);
        }
        try (CompoundCall call = dot.open()) {
            if (!layout.hasRangesOf(x.layout)) {
                // An interrupt between the move and the sum would leave a call that cannot be made again.
                call.awaitAllPes();
            }
            double[] xs = inOwnRanges("DenseVector.dot", x);
            ExactSumBatch sums = TeamInternals.sums(layout.team);
            sums.start(1);
            sums.addProducts(0, xs, values, 0, values.length);
            sums.reduce();
            return sums.total(0);
        }
    }

    /** {@return the exact sum of all elements, rounded once} Collective. */
    public double sum() {
        checkLive();
        try (CompoundCall _ = calls.open("DenseVector.sum")) {
            ExactSumBatch sums = TeamInternals.sums(layout.team);
            sums.start(1);
            sums.add(0, values);
            sums.reduce();
            return sums.total(0);
        }
    }

    /** {@return the least element, as {@link Math#min} finds it, or infinity if there is none} Collective. */
    public double min() {
        checkLive();
        try (CompoundCall _ = calls.open("DenseVector.min")) {
            double least = Double.POSITIVE_INFINITY;
            for (double value : values) {
                least = Math.min(least, value);
            }
            return layout.team.reduce(ReduceOp.MIN, least);
        }
    }

    /** {@return the greatest element, as {@link Math#max} finds it, or minus infinity if there is none} Collective. */
    public double max() {
        checkLive();
        try (CompoundCall _ = calls.open("DenseVector.max")) {
            double greatest = Double.NEGATIVE_INFINITY;
            for (double value : values) {
                greatest = Math.max(greatest, value);
            }
            return layout.team.reduce(ReduceOp.MAX, greatest);
        }
    }

    /**
     * Sets all elements from a NumPy file with one dimension of this length. Narrower numbers are widened. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any cannot read it or it has another shape or type
     */
    public void readNpy(Path path) {
        NpyFile.read(team(), path, this, toString(), number);
    }

    /**
     * Writes all elements to one NumPy file, which appears whole or not at all. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any fails
     */
    public void writeNpy(Path path) {
        NpyFile.write(team(), path, this, toString(), number);
    }

    @Override
    public Class<?> elementType() {
        return double.class;
    }

    @Override
    public long[] shape() {
        return new long[] {length()};
    }

    @Override
    public long[] boxStart() {
        return new long[] {start()};
    }

    @Override
    public long[] boxEnd() {
        return new long[] {end()};
    }

    @Override
    public void copyRunTo(long[] first, MemorySegment dest) {
        MemorySegment.copy(values, offset(first[0]), dest, JAVA_DOUBLE_UNALIGNED, 0, elementsIn(dest));
    }

    @Override
    public void copyRunFrom(long[] first, MemorySegment source) {
        MemorySegment.copy(source, JAVA_DOUBLE_UNALIGNED, 0, values, offset(first[0]), elementsIn(source));
    }

    @Override
    public boolean isFreed() {
        return freed;
    }

    @Override
    public String toString() {
        return "vector " + number + " (" + length() + " elements)";
    }

    /** Throws unless this vector, which is the argument of that name, is live and has the layout's team and length. */
    void requireFit(String argument, VectorLayout wanted, Object user) {
        checkLive();
        if (!layout.team.equals(wanted.team)) {
            throw new IllegalArgumentException(argument + " belongs to another team than " + user);
        }
        if (length() != wanted.length()) {
            throw new IllegalArgumentException(
                    argument + " has " + length() + " elements, but " + user + " needs " + wanted.length());
        }
    }

    private void requireFit(String argument, DenseVector other) {
        checkLive();
        Objects.requireNonNull(other, argument).requireFit(argument, layout, this);
    }

    /** The elements of x whose indices are in this PE's range of this vector. */
    private double[] inOwnRanges(String name, DenseVector x) {
        requireFit("x", x);
        if (layout.hasRangesOf(x.layout)) {
            return x.values;
        }
        try (NamedCalls call = calls.openExchanges(name, x.number, NamedCalls.NO_VECTOR)) {
            layout.moveFrom(x.layout).run(call, x.values, layout.scratch());
        }
        return layout.scratch();
    }

    private int offset(long i) {
        checkLive();
        if (!layout.holds(i)) {
            throw new IndexOutOfBoundsException("index " + i + " is outside PE " + layout.pe + "'s range of " + this
                    + ", which is from " + start() + " up to " + end());
        }
        return (int) (i - start());
    }

    private static int elementsIn(MemorySegment run) {
        return Math.toIntExact(run.byteSize() / Double.BYTES);
    }

    private void checkLive() {
        if (freed) {
            throw new IllegalStateException(this + " has been freed");
        }
    }
}
