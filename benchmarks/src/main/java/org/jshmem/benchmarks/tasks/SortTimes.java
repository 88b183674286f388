package org.jshmem.benchmarks.tasks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.LongUnaryOperator;
import org.jshmem.RandomStreams;
import org.jshmem.ReduceOp;
import org.jshmem.Team;

/**
 * Times {@code Team.sort} against {@code Arrays.parallelSort} of all the records on PE 0, while the others wait. That is a
 * fair peer only if PE 0 may use all the job's CPUs, as with {@code --bind-to none} on one host.
 */
final class SortTimes {
    private record SortedRow(long key, long place) {}

    private static final Comparator<SortedRow> BY_KEY = Comparator.comparingLong(SortedRow::key);

    private final Team team;
    private final int count;

    SortTimes(Team team, int count) {
        this.team = team;
        this.count = count;
    }

    List<String> compare() {
        LongUnaryOperator random = place -> RandomStreams.of(1).stream(place).nextLong();
        // The first of each warms the JIT up.
        teamSeconds(random, count / 10);
        double team = teamSeconds(random, count);
        double equal = teamSeconds(_ -> 0, count);
        double sorted = teamSeconds(place -> place, count);
        parallelSeconds(random, count / 10);
        double parallel = parallelSeconds(random, count);
        return List.of(
                String.format(
                        Locale.ROOT,
                        "%,d random records took %.2f s, and parallelSort on %d CPUs %.2f s, %.2f times as long",
                        count,
                        team,
                        Runtime.getRuntime().availableProcessors(),
                        parallel,
                        parallel / team),
                String.format(Locale.ROOT, "equal keys took %.2f s, and sorted ones %.2f s", equal, sorted));
    }

    private double teamSeconds(LongUnaryOperator key, long total) {
        List<SortedRow> rows = rows(key, total * team.myPe() / team.nPes(), total * (team.myPe() + 1) / team.nPes());
        long places = rows.stream().mapToLong(SortedRow::place).sum();
        System.gc();
        team.barrier();
        long start = System.nanoTime();
        team.sort(SortedRow.class, rows, BY_KEY);
        double seconds = team.reduce(ReduceOp.MAX, (System.nanoTime() - start) / 1e9);
        requireSorted(rows);
        requireSorted(team.collect(SortedRow[].class, new SortedRow[] {rows.getFirst(), rows.getLast()}).stream()
                .flatMap(Arrays::stream)
                .toList());
        long lost = places - rows.stream().mapToLong(SortedRow::place).sum();
        if (team.reduce(ReduceOp.SUM, lost) != 0 || rows.size() > Math.ceilDiv(total, team.nPes())) {
            throw new IllegalStateException("wrong answer: records were lost, or are not shared out evenly");
        }
        return seconds;
    }

    private double parallelSeconds(LongUnaryOperator key, long total) {
        SortedRow[] rows = rows(key, 0, team.myPe() == 0 ? total : 0).toArray(SortedRow[]::new);
        System.gc();
        long start = System.nanoTime();
        Arrays.parallelSort(rows, BY_KEY);
        double seconds = (System.nanoTime() - start) / 1e9;
        requireSorted(Arrays.asList(rows));
        return team.broadcastDouble(seconds, 0);
    }

    private static List<SortedRow> rows(LongUnaryOperator key, long from, long to) {
        List<SortedRow> rows = new ArrayList<>();
        for (long place = from; place < to; place++) {
            rows.add(new SortedRow(key.applyAsLong(place), place));
        }
        return rows;
    }

    private static void requireSorted(List<SortedRow> rows) {
        Comparator<SortedRow> stable = BY_KEY.thenComparingLong(SortedRow::place);
        for (int i = 1; i < rows.size(); i++) {
            if (stable.compare(rows.get(i - 1), rows.get(i)) > 0) {
                throw new IllegalStateException("wrong answer: " + rows.get(i - 1) + " comes before " + rows.get(i));
            }
        }
    }
}
