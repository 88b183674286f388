package org.jshmem.solvers;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.ReduceOp;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.data.SharedFiles;
import org.jshmem.data.files.SharedPaths;
import org.jshmem.internal.CompoundCall;
import org.jshmem.internal.ExactSumBatch;
import org.jshmem.internal.TeamInternals;
import org.jspecify.annotations.Nullable;

/**
 * A sparse matrix of doubles, whose entries do not change. Indices count from 0. Each PE of a team holds a range of rows,
 * with an equal share of the entries, to within the longest row. Every result has the same bits on any PE count.
 *
 * {@snippet :
 * SparseMatrix.Builder builder = SparseMatrix.builder(shmem.world(), n, n);
 * for (long i = shmem.myPe(); i < n; i += shmem.nPes()) {
 *     builder.add(i, i, 2);
 * }
 * SparseMatrix a = builder.build();
 * }
 *
 * <p>All PEs of the team make the collective calls in the same order, or all get a CollectiveMismatchException. One thread
 * at a time uses a matrix.
 */
public final class SparseMatrix implements LinearOperator<DenseVector> {
    /** Collects one PE's entries of a matrix. One thread at a time uses it. */
    public static final class Builder {
        private final Team team;
        private final EntryList entries;
        private boolean built;

        private Builder(Team team, long rows, long columns) {
            if (rows < 0 || columns < 0) {
                throw new IllegalArgumentException(
                        "a matrix cannot have " + rows + " rows and " + columns + " columns");
            }
            this.team = Objects.requireNonNull(team, "team");
            this.entries = new EntryList(rows, columns);
        }

        /**
         * Adds to the entry at any place, whichever PE will hold it. It sends nothing. The values at one place are added
         * exactly and rounded once, so their order and their PEs play no part.
         *
         * @param row from 0
         * @param column from 0
         * @param value what to add
         * @return this builder
         * @throws IndexOutOfBoundsException if the place is outside the matrix
         */
        public Builder add(long row, long column, double value) {
            requireUnused();
            if (row < 0 || row >= entries.rows || column < 0 || column >= entries.columns) {
                throw new IndexOutOfBoundsException("row " + row + ", column " + column + " is outside a matrix of "
                        + entries.rows + " x " + entries.columns + ", whose indices count from 0");
            }
            entries.add(row, column, value);
            return this;
        }

        /**
         * Makes the matrix from what all PEs have added, and ends the use of this builder. Collective.
         *
         * @return the matrix
         * @throws CollectiveMismatchException on every PE, if they gave different sizes
         * @throws IllegalArgumentException on every PE, if one would have 2<sup>31</sup> rows or columns to itself
         * @throws ShmemException on every PE, if any has no room for its rows
         */
        public SparseMatrix build() {
            requireUnused();
            String description = "build() of a " + entries.rows + " x " + entries.columns + " SparseMatrix";
            try (CompoundCall call =
                    new CompoundCall(team, "SparseMatrix.build", description, entries.rows, entries.columns).open()) {
                call.awaitAllPes();
                built = true;
                return MatrixAssembly.assemble(call, team, entries);
            }
        }

        private void requireUnused() {
            if (built) {
                throw new IllegalStateException(
                        "this builder has built its matrix. Start another with SparseMatrix.builder.");
            }
        }
    }

    /** Counts the team's matrices from 1, and so is the same on all its PEs. */
    final long number;

    final OperatorRanges ranges;
    private final Team team;
    private final long nonZeros;
    private final NamedCalls calls;
    private @Nullable LocalRows ownRows;

    SparseMatrix(OperatorRanges ranges, LocalRows ownRows, long nonZeros) {
        this.ranges = ranges;
        this.ownRows = ownRows;
        this.nonZeros = nonZeros;
        this.team = ranges.output.team;
        this.number = TeamInternals.nextMatrixNumber(team);
        this.calls = new NamedCalls(team, toString(), number);
    }

    /**
     * Starts to collect a matrix's entries. It waits for nobody.
     *
     * @param team the PEs that share the matrix
     * @param rows 0 or more, and the same on all PEs
     * @param columns 0 or more, and the same on all PEs
     * @return the builder
     */
    public static Builder builder(Team team, long rows, long columns) {
        return new Builder(team, rows, columns);
    }

    /**
     * Reads a Matrix Market file, of which every PE reads a part. Collective. It may have the coordinate or the array
     * form; real, integer or pattern entries; and general, symmetric or skew-symmetric storage. A pattern's entries are 1,
     * repeated entries are added exactly, and an array's zeros are left out.
     *
     * @param team the PEs that share the matrix
     * @param path a file that all PEs see
     * @return the matrix
     * @throws ShmemException on every PE, if any cannot read the file or finds a mistake, whose line it names
     */
    public static SparseMatrix readMatrixMarket(Team team, Path path) {
        try (CompoundCall call = SharedPaths.openCall(team, "SparseMatrix.readMatrixMarket", path, "", 0)) {
            return MatrixAssembly.assemble(call, team, MatrixMarketReader.read(call, team, path));
        }
    }

    /** {@return the team that shares this matrix} */
    public Team team() {
        ownRows();
        return team;
    }

    /** {@return the number of rows} */
    public long rows() {
        return ranges.output.length();
    }

    /** {@return the number of columns} */
    public long columns() {
        return ranges.input.length();
    }

    /** {@return the number of places that have an entry, on all PEs} Mirrored places count, and so do entries of 0. */
    public long nonZeros() {
        return nonZeros;
    }

    /** How many of the entries this PE holds. */
    long localNonZeros() {
        return ownRows().size();
    }

    /** {@return a new vector of zeros, with an element for each row, on the PE of that row} Collective. */
    public DenseVector newVector() {
        return newVector("SparseMatrix.newVector", ranges.output);
    }

    /**
     * {@return a new vector of zeros, with an element for each column} Collective. If the matrix is square, it has the
     * ranges of {@link #newVector()}.
     */
    public DenseVector newInputVector() {
        return newVector("SparseMatrix.newInputVector", ranges.input);
    }

    /**
     * Sets each element of dest to the sum of its row's rounded products with x, added in column order. Collective; it
     * waits only for the PEs with which this one exchanges elements.
     *
     * @param x any vector of this team with an element for each column
     * @param dest another, with an element for each row
     */
    @Override
    public void multiply(DenseVector x, DenseVector dest) {
        multiply(x, dest, null);
    }

    /** {@return a new vector of the entries whose row is their column, with 0 where there is none} Collective. */
    public DenseVector diagonal() {
        return diagonal("SparseMatrix.diagonal");
    }

    /**
     * Makes the Jacobi preconditioner, which divides each element by the diagonal's. Collective.
     *
     * @return the preconditioner, which has its own copy of the diagonal
     * @throws IllegalStateException on every PE, if the diagonal has a zero or the matrix is not square
     */
    public LinearOperator<DenseVector> jacobi() {
        if (rows() != columns()) {
            throw new IllegalStateException("jacobi() needs a square matrix, but this is " + this);
        }
        try (CompoundCall _ = calls.open("SparseMatrix.jacobi")) {
            DenseVector diagonal = diagonal("SparseMatrix.jacobi");
            long ownZero = LongStream.range(diagonal.start(), diagonal.end())
                    .filter(row -> diagonal.getLocal(row) == 0)
                    .findFirst()
                    .orElse(rows());
            long zero = team.reduce(ReduceOp.MIN, ownZero);
            if (zero < rows()) {
                throw new IllegalStateException("jacobi() divides by the diagonal, but " + this + " has a zero there in"
                        + " row " + zero + ", counting from 0. Solve with another preconditioner, or with none.");
            }
            return new JacobiPreconditioner(diagonal, toString());
        }
    }

    /** {@return a new matrix whose rows are this one's columns} Collective. */
    public SparseMatrix transposed() {
        LocalRows own = ownRows();
        try (CompoundCall call = calls.open("SparseMatrix.transposed")) {
            EntryList entries = new EntryList(columns(), rows());
            CompoundCall.LocalWork mirror =
                    () -> own.entries().forEach(entry -> entries.add(entry.column(), entry.row(), entry.value()));
            call.onEveryPe("transpose " + this, HeapSteps.explained(mirror, entries::clear));
            return MatrixAssembly.assemble(call, team, entries);
        }
    }

    /**
     * Writes a Matrix Market file in the coordinate form, with general storage. It loses no bit, has the same bytes on any
     * PE count, and appears whole or not at all. Collective.
     *
     * @param path a file that all PEs see
     * @throws ShmemException on every PE, if any fails
     */
    public void writeMatrixMarket(Path path) {
        LocalRows own = ownRows();
        List<String> header =
                List.of("%%MatrixMarket matrix coordinate real general", rows() + " " + columns() + " " + nonZeros);
        Iterable<String> lines = () -> Stream.concat(
                        header.stream().filter(_ -> team.myPe() == 0),
                        own.entries()
                                .map(entry -> (entry.row() + 1) + " " + (entry.column() + 1) + " " + entry.value()))
                .iterator();
        try (CompoundCall call =
                SharedPaths.openCall(team, "SparseMatrix.writeMatrixMarket", path, toString(), number)) {
            call.awaitAllPes();
            SharedFiles.write(team, path, lines);
        }
    }

    /** Releases the matrix's memory. Collective. Later calls throw IllegalStateException, but its vectors live on. */
    public void free() {
        ownRows();
        try (CompoundCall call = calls.open("SparseMatrix.free")) {
            call.awaitAllPes();
        }
        ownRows = null;
    }

    @Override
    public String toString() {
        return "matrix " + number + " (" + rows() + " x " + columns() + ")";
    }

    /** @param dot if not null, its first sum gains this PE's part of the dot product of x and dest */
    void multiply(DenseVector x, DenseVector dest, @Nullable ExactSumBatch dot) {
        LocalRows own = ownRows();
        ranges.requireFit(this, x, dest);
        try (NamedCalls call = calls.openExchanges("SparseMatrix.multiply", x.number, dest.number)) {
            own.multiply(call, ranges.inputOf(call, x), ranges.outputFor(dest), dot);
            ranges.deliver(call, dest);
        }
    }

    private DenseVector diagonal(String name) {
        DenseVector diagonal = newVector(name, ranges.output.truncated(Math.min(rows(), columns())));
        ownRows().copyDiagonal(diagonal.values);
        return diagonal;
    }

    private DenseVector newVector(String name, VectorLayout layout) {
        ownRows();
        try (CompoundCall call = calls.open(name)) {
            return DenseVector.allocate(call, layout);
        }
    }

    private LocalRows ownRows() {
        if (ownRows == null) {
            throw new IllegalStateException(this + " has been freed");
        }
        return ownRows;
    }
}
