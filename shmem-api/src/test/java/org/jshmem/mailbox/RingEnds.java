package org.jshmem.mailbox;

import java.util.ArrayDeque;
import java.util.stream.IntStream;
import org.jshmem.OpenJob;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.spml.TrafficClass;

/** The memory of a mailbox between PEs 0 and 1, with the smallest rings. PE 0 sends. */
record RingEnds(MailboxMemory sender, MailboxMemory receiver) {
    private static final MailboxLayout LAYOUT = new MailboxLayout(2, 0);

    static RingEnds in(OpenJob job) {
        long[] blocks = IntStream.range(0, 2)
                .mapToLong(pe -> job.runtime(pe)
                        .environment
                        .heap()
                        .pool()
                        .allocate(LAYOUT.blockBytes(), MailboxLayout.ALIGNMENT))
                .toArray();
        return new RingEnds(memory(job.runtime(0), blocks), memory(job.runtime(1), blocks));
    }

    RingWriter newWriter() {
        return new RingWriter(sender, new Doorbells(sender), new BatchPool(LAYOUT.batchBytes()), 1);
    }

    static ArrivedBatches newArrivals() {
        return new ArrivedBatches(new BatchPool(LAYOUT.batchBytes()), 2);
    }

    /** Takes the batches that have arrived whole, and adds up their bytes. */
    static long takeSum(ArrivedBatches arrived) {
        ArrayDeque<MessageBatch> batches = new ArrayDeque<>();
        arrived.moveTo(batches, 0);
        long sum = 0;
        for (MessageBatch batch : batches) {
            for (int i = 0; i < batch.size; i++) {
                sum += batch.bytes[i];
            }
        }
        return sum;
    }

    private static MailboxMemory memory(PeRuntime pe, long[] blocks) {
        return new MailboxMemory(
                LAYOUT,
                pe.spml.open(TrafficClass.INTERNAL, new int[] {0, 1}),
                pe.memory,
                pe.environment.heap().pool(),
                blocks,
                pe.job.rank());
    }
}
