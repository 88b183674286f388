package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.jshmem.Counters;
import org.jshmem.Shmem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Counts the messages of a farm of threads. -Dclaiming.pes=1024 takes most of a minute. */
@Tag("slow")
class ClaimingTest {
    private static final int PES = Integer.getInteger("claiming.pes", 256);
    private static final int TASKS = 100 * PES;

    /** With one shared counter, its PE would get nearly all of them. */
    @Test
    @Timeout(300)
    void noPeGetsMuchOfAFarmsMessages() {
        AtomicLongArray received = new AtomicLongArray(PES);
        Shmem.builder().pes(PES).set("monitoring_enable", "true").run(shmem -> {
            shmem.barrierAll();
            shmem.monitor().reset();
            shmem.world()
                    .tasks(TASKS)
                    .forEach(task -> Thread.sleep(task.random().nextInt(100) == 0 ? 200 : 0));
            Counters counters = shmem.monitor().counters();
            for (int pe = 0; pe < PES; pe++) {
                received.addAndGet(pe, pe == shmem.myPe() ? 0 : counters.count(Counters.Operation.INTERNAL, pe));
            }
        });
        LongSummaryStatistics messages =
                IntStream.range(0, PES).mapToLong(received::get).summaryStatistics();
        System.out.println("messages to a PE, with those of the call's collectives: " + messages);
        assertThat(messages.getMax()).isPositive().isLessThan(messages.getSum() / 5);
    }
}
