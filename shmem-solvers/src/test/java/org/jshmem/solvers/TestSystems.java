package org.jshmem.solvers;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.solvers.LocalRows.MatrixEntry;

/** Matrices and vectors for tests, and ways to look at the whole of them. */
final class TestSystems {
    private TestSystems() {}

    /** Shares the entries out in an order that depends on the PE count. */
    static SparseMatrix matrix(Team team, long rows, long columns, List<MatrixEntry> entries) {
        List<MatrixEntry> shuffled = new ArrayList<>(entries);
        Collections.shuffle(shuffled, new Random(team.nPes()));
        SparseMatrix.Builder builder = SparseMatrix.builder(team, rows, columns);
        for (int n = team.myPe(); n < shuffled.size(); n += team.nPes()) {
            MatrixEntry entry = shuffled.get(n);
            builder.add(entry.row(), entry.column(), entry.value());
        }
        return builder.build();
    }

    static SparseMatrix diagonal(Team team, double... values) {
        List<MatrixEntry> entries = new ArrayList<>();
        for (double value : values) {
            entries.add(new MatrixEntry(entries.size(), entries.size(), value));
        }
        return matrix(team, values.length, values.length, entries);
    }

    static SparseMatrix tridiagonal(Team team, int size, double below, double centre, double above) {
        SparseMatrix.Builder builder = SparseMatrix.builder(team, size, size);
        for (int i = team.myPe(); i < size; i += team.nPes()) {
            builder.add(i, i, centre);
            if (i > 0) {
                builder.add(i, i - 1, below).add(i - 1, i, above);
            }
        }
        return builder.build();
    }

    /** Springs between random nodes, many of which end at node 0. It is definite, and symmetric if there is no drift. */
    static List<MatrixEntry> springs(int size, double drift) {
        Random random = new Random(size);
        List<MatrixEntry> entries = new ArrayList<>();
        for (int n = 0; n < 3 * size; n++) {
            int i = n % size;
            int j = n % 7 == 0 ? 0 : random.nextInt(size);
            double stiffness = random.nextDouble();
            entries.add(new MatrixEntry(i, i, stiffness + 0.01));
            entries.add(new MatrixEntry(j, j, stiffness));
            entries.add(new MatrixEntry(i, j, -stiffness * (1 + drift)));
            entries.add(new MatrixEntry(j, i, -stiffness * (1 - drift)));
        }
        return entries;
    }

    static DenseVector filled(DenseVector vector, LongToDoubleFunction function) {
        vector.fill(function);
        return vector;
    }

    static double[] whole(DenseVector vector) {
        long[] bits = new long[(int) vector.length()];
        LongStream.range(vector.start(), vector.end())
                .forEach(i -> bits[(int) i] = Double.doubleToLongBits(vector.getLocal(i)));
        vector.team().reduce(ReduceOp.OR, bits);
        return Arrays.stream(bits).mapToDouble(Double::longBitsToDouble).toArray();
    }

    /** By rows. */
    static double[][] dense(SparseMatrix a) {
        SparseMatrix transposed = a.transposed();
        DenseVector unit = a.newVector();
        DenseVector row = a.newInputVector();
        return LongStream.range(0, a.rows())
                .mapToObj(i -> {
                    transposed.multiply(filled(unit, j -> j == i ? 1 : 0), row);
                    return whole(row);
                })
                .toArray(double[][]::new);
    }

    /** Requires the same text from every PE of jobs of several sizes. */
    static void assertSameOnAnyPeCount(Function<Team, String> program) {
        ConcurrentLinkedQueue<String> texts = new ConcurrentLinkedQueue<>();
        for (int pes : new int[] {1, 2, 3, 5, 7, 12}) {
            Shmem.builder().pes(pes).run(shmem -> texts.add(program.apply(shmem.world())));
        }
        assertThat(texts).hasSize(30).containsOnly(texts.peek());
    }
}
