package org.jshmem.tests.tasks;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.Task;
import org.jshmem.Tasks;

/**
 * Makes all three kinds of call with one journal, and prints their bits and how many tasks it ran. Its options are
 * properties, since a journal refuses other arguments: {@code millis} is the time of a task, and with {@code halt} it
 * dies before the job can finish. A journal of it is kept among the tests' resources, so its calls must not change.
 */
public final class FarmProgram {
    public static final int TASKS = 3 * 301;

    private record Draw(long index, double value) {}

    private FarmProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            IO.println("ready " + ProcessHandle.current().pid() + " as PE " + shmem.myPe() + " of " + shmem.nPes());
            AtomicLong ran = new AtomicLong();
            String bits =
                    bits(shmem.world().tasks(TASKS / 3).journal(Path.of("journal")), Long.getLong("millis", 0), ran);
            long all = shmem.world().reduce(ReduceOp.SUM, ran.get());
            if (shmem.myPe() == 0) {
                IO.println(bits + "\nran " + all);
            }
            if (Boolean.getBoolean("halt")) {
                Runtime.getRuntime().halt(9);
            }
        });
    }

    /** What an undisturbed job prints. */
    public static String expectedBits() {
        String[] bits = {""};
        Shmem.builder().pes(1).run(shmem -> bits[0] = bits(shmem.world().tasks(TASKS / 3), 0, new AtomicLong()));
        return bits[0];
    }

    private static String bits(Tasks tasks, long millis, AtomicLong ran) {
        Tasks.Function<Double> draw = (Task task) -> {
            ran.incrementAndGet();
            Thread.sleep(millis);
            return Math.scalb(task.random().nextDouble() - 0.5, (int) (task.index() % 40));
        };
        double sum = tasks.seed(1).reduce(Double.class, draw, Double::sum);
        List<Draw> all = tasks.seed(2).collect(Draw.class, task -> new Draw(task.index(), draw.run(task) + sum));
        tasks.forEach(draw::run);
        return "bits " + Double.toHexString(sum) + " "
                + all.stream().map(Draw::toString).toList().hashCode();
    }
}
