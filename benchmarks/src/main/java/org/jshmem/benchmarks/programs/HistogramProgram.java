package org.jshmem.benchmarks.programs;

import java.util.stream.LongStream;
import org.jshmem.Mailbox;
import org.jshmem.ReduceOp;
import org.jshmem.Team;
import org.jshmem.benchmarks.LoopTimer;

/** Adds 1 to random cells of a spread table, through a mailbox. The figure is per update of one PE. */
final class HistogramProgram {
    private record Increment(long cell) {}

    private HistogramProgram() {}

    static void run(LoopTimer timer) {
        Team world = timer.shmem().world();
        long[] wanted = RandomCells.pick(timer.shmem(), timer.scaled(RandomCells.ITEMS));
        long[] table = new long[RandomCells.CELLS_PER_PE];
        long[] sent = {0};
        Mailbox<Increment> mail = world.newMailbox(Increment.class);
        mail.onMessage((increment, _) -> table[(int) increment.cell()]++);

        timer.report("histogram", 0, timer.measure(wanted.length, n -> {
            for (int i = 0; i < (int) n; i++) {
                mail.send(new Increment(wanted[i] >> 16), (int) (wanted[i] & 0xffff));
            }
            mail.drain();
            sent[0] += n;
        }));

        LoopTimer.require(world.reduce(ReduceOp.SUM, LongStream.of(table).sum() - sent[0]) == 0, "histogram");
        mail.free();
    }
}
