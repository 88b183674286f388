package org.jshmem.benchmarks.tasks;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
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
        double farm = farmNanos(team.tasks(count), count, _ -> steps);
        return List.of(format(
                "%,d tasks of %.2f us took %.2f s, so the PEs were %.1f%% busy",
                count, plain * team.nPes() / count / 1e3, farm / 1e9, 100 * plain / farm));
    }

    /** One task in a hundred costs a thousand times as much as the others. */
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
            long all = LongStream.range(0, count).map(cost).sum();
            double ideal = plainNanos(all / cheap / 10, cheap) * 10 / team.nPes();
            double farm = farmNanos(team.tasks(count), count, cost);
            lines.add(format("long tasks %s: %.3f s, %.3f times the ideal", name, farm / 1e9, farm / ideal));
        });
        return lines;
    }

    List<String> journal(Path folder) {
        long count = 3000L * team.nPes() / scale;
        long steps = steps(1000);
        double without = farmNanos(team.tasks(count), count, _ -> steps);
        double with = farmNanos(team.tasks(count).journal(folder), count, _ -> steps);
        return List.of(format(
                "%,d tasks of 1 ms took %.3f s, %.3f times as long as without one", count, with / 1e9, with / without));
    }

    private long steps(double micros) {
        return Math.max(1, Math.round(micros * stepsPerMicro));
    }

    private double farmNanos(Tasks tasks, long count, LongUnaryOperator steps) {
        team.barrier();
        long start = System.nanoTime();
        long ran = tasks.reduce(Long.class, task -> compute(task.index(), steps.applyAsLong(task.index())), Long::sum);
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

    private static String format(String text, Object... values) {
        return String.format(Locale.ROOT, text, values);
    }
}
