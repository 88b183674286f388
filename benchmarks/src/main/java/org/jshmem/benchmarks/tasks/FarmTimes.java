package org.jshmem.benchmarks.tasks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import org.jshmem.RandomStreams;
import org.jshmem.ReduceOp;
import org.jshmem.Tasks;
import org.jshmem.Team;

/** Times farms whose tasks compute for a known time. That time is measured first, on all PEs at once, in a plain loop. */
final class FarmTimes {
    private final Team team;
    private final int scale;
    private final double stepsPerMicro;

    FarmTimes(Team team, int scale) {
        this.team = team;
        this.scale = scale;
        this.stepsPerMicro = 1000.0 * 20_000 / Math.min(plainNanos(20_000, 1000), plainNanos(20_000, 1000)) * 1000;
    }

    List<String> tiny() {
        long count = 10_000_000 / scale;
        long steps = steps(1);
        double plain = plainNanos(count / 10, steps) * 10 / team.nPes();
        double farm = farmNanos(team.tasks(count), count, task -> compute(task.index(), steps));
        return List.of(format(
                "%,d tasks of %.2f us took %.2f s, so the PEs were %.1f%% busy",
                count, plain * team.nPes() / count / 1e3, farm / 1e9, 100 * plain / farm));
    }

    /** One task in a hundred costs a thousand times as much as the others. The ideal shares out the time spent in tasks. */
    List<String> uneven() {
        long count = Math.max(100, 2000L * team.nPes() / scale);
        Map<String, LongUnaryOperator> places = new TreeMap<>(Map.of(
                "first", i -> i,
                "last", i -> count - 1 - i,
                "in the middle", i -> (i + count / 2) % count,
                "at random", i -> RandomStreams.of(1).stream(i).nextLong(count)));
        long cheap = steps(50);
        List<String> lines = new ArrayList<>();
        places.forEach((name, place) -> {
            LongUnaryOperator cost = i -> place.applyAsLong(i) < count / 100 ? 1000 * cheap : cheap;
            long[] inTasks = {0};
            double farm = farmNanos(team.tasks(count), count, task -> {
                long start = System.nanoTime();
                long one = compute(task.index(), cost.applyAsLong(task.index()));
                inTasks[0] += System.nanoTime() - start;
                return one;
            });
            double ideal = team.reduce(ReduceOp.SUM, (double) inTasks[0]) / team.nPes();
            lines.add(format("long tasks %s: %.3f s, %.3f times the ideal", name, farm / 1e9, farm / ideal));
        });
        return lines;
    }

    /** The best of three each, in turns, since the difference is less than a shared machine's noise. */
    List<String> journal(Path folder) {
        long count = 2000L * team.nPes() / scale;
        long steps = steps(1000);
        Tasks.Function<Long> millisecond = task -> compute(task.index(), steps);
        double without = Double.MAX_VALUE;
        double with = Double.MAX_VALUE;
        for (int round = 0; round < 3; round++) {
            without = Math.min(without, farmNanos(team.tasks(count), count, millisecond));
            with = Math.min(with, farmNanos(team.tasks(count).journal(folder), count, millisecond));
        }
        return List.of(format(
                "%,d tasks of 1 ms took %.3f s, %.3f times as long as without one", count, with / 1e9, with / without));
    }

    private long steps(double micros) {
        return Math.max(1, Math.round(micros * stepsPerMicro));
    }

    private double farmNanos(Tasks tasks, long count, Tasks.Function<Long> function) {
        team.barrier();
        long start = System.nanoTime();
        long ran = tasks.reduce(Long.class, function, Long::sum);
        long nanos = System.nanoTime() - start;
        requireAllRan(ran, count);
        return team.reduce(ReduceOp.MAX, (double) nanos);
    }

    /** The mean over the PEs. */
    private double plainNanos(long count, long steps) {
        team.barrier();
        long start = System.nanoTime();
        long ran = 0;
        for (long i = 0; i < count; i++) {
            ran += compute(i, steps);
        }
        long nanos = System.nanoTime() - start;
        requireAllRan(ran, count);
        return team.reduce(ReduceOp.SUM, (double) nanos) / team.nPes();
    }

    /** Gives 1, since xorshift never reaches zero; but the JIT cannot know that. */
    private static long compute(long index, long steps) {
        long x = index + 1;
        for (long step = 0; step < steps; step++) {
            x ^= x << 13;
            x ^= x >>> 7;
            x ^= x << 17;
        }
        return x == 0 ? 0 : 1;
    }

    private static void requireAllRan(long ran, long count) {
        if (ran != count) {
            throw new IllegalStateException("wrong answer: " + ran + " of " + count + " tasks ran");
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would need a library.
    private static String format(String text, Object... values) {
        return String.format(Locale.ROOT, text, values);
    }
}
