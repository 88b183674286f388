package org.jshmem.samples;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.ProgramArguments;
import org.jshmem.RandomStreams;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.solvers.DenseVector;
import org.jshmem.solvers.SparseMatrix;

/**
 * Ranks the pages of a graph by the power method, with the same bits on any PE count. The graph is a Matrix Market file
 * whose entry (i, j) is the weight of a link from page i to page j, or else a random one with a few very popular pages.
 */
public final class PageRank {
    private static final double DAMPING = 0.85;
    private static final int PAGES = 20_000;

    private PageRank() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "pagerank [TOP [FILE]]");
            int top = arguments.getInt(0, 3, 1, 1000);
            String file = arguments.getString(1, "");
            Team team = shmem.world();
            run(team, file.isEmpty() ? randomLinks(team) : SparseMatrix.readMatrixMarket(team, Path.of(file)), top);
        });
    }

    private static SparseMatrix randomLinks(Team team) {
        SparseMatrix.Builder links = SparseMatrix.builder(team, PAGES, PAGES);
        for (int page = team.myPe(); page < PAGES; page += team.nPes()) {
            RandomGenerator random = RandomStreams.of(1).stream(page);
            for (int link = 0; link < page % 12; link++) {
                double draw = random.nextDouble();
                links.add(page, (long) (PAGES * draw * draw * draw), 1);
            }
        }
        return links.build();
    }

    private static void run(Team team, SparseMatrix links, int top) {
        long pages = links.rows();
        if (pages == 0 || links.columns() != pages) {
            throw new IllegalArgumentException("a graph's matrix is square and not empty, unlike " + links);
        }
        SparseMatrix incoming = links.transposed();
        DenseVector rank = incoming.newVector();
        DenseVector next = rank.like();
        DenseVector share = rank.like();
        DenseVector outgoing = rank.like();
        share.addScalar(1);
        links.multiply(share, outgoing);
        links.free();

        rank.addScalar(1.0 / pages);
        int steps = 0;
        for (double change = 1; change > 1e-10 && steps < 1000; steps++) {
            share.copyFrom(rank);
            share.combine(outgoing, (own, weight) -> weight == 0 ? 0 : DAMPING * own / weight);
            incoming.multiply(share, next);
            // What no link has passed on goes to all pages alike.
            next.addScalar((1 - next.sum()) / pages);
            rank.swapWith(next);
            next.combine(rank, (before, now) -> Math.abs(now - before));
            change = next.sum();
        }
        if (!(rank.min() > 0 && steps < 1000)) {
            throw new IllegalStateException("wrong answer: the ranks did not settle. Has a link a negative weight?");
        }

        List<RankedPage> own = best(
                LongStream.range(rank.start(), rank.end()).mapToObj(i -> new RankedPage(i + 1, rank.getLocal(i))), top);
        List<RankedPage> leaders = best(team.exchange(RankedPage.class, own, _ -> 0).stream(), top);
        if (team.myPe() == 0) {
            String ranks = leaders.stream().map(RankedPage::toString).collect(Collectors.joining(", "));
            IO.println(
                    String.format(Locale.ROOT, "pagerank: %d steps on %d PEs, correct, %s", steps, team.nPes(), ranks));
        }
    }

    private static List<RankedPage> best(Stream<RankedPage> pages, int count) {
        return pages.sorted(
                        Comparator.comparingDouble(RankedPage::rank).reversed().thenComparing(RankedPage::page))
                .limit(count)
                .toList();
    }

    /** Pages count from 1, as in the file. */
    private record RankedPage(long page, double rank) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.17f for page %d", rank, page);
        }
    }
}
