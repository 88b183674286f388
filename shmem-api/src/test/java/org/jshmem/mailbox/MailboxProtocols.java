package org.jshmem.mailbox;

import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.jshmem.OpenJob;
import org.jshmem.memheap.HeapRegion;
import org.jshmem.ordering.model.Protocol;
import org.jshmem.ordering.model.RedirectedAccesses;

/** A mailbox's rings and doorbells. */
public final class MailboxProtocols {
    private final RingEnds ends;

    public MailboxProtocols(OpenJob job) {
        this.ends = RingEnds.in(job);
    }

    public List<Protocol> all() {
        int lap = ends.sender().layout().ringBytes();
        return List.of(
                new Protocol(
                        "a ring that wraps round",
                        List.of(sender(lap), () -> receive(lap, false)),
                        List.of((long) lap, (long) lap)::equals,
                        List.of("WordAccess.store:setRelease", "WordAccess.load:getAcquire")),
                new Protocol(
                        "a doorbell that is reset while a batch is written",
                        List.of(sender(8), () -> receive(8, true)),
                        List.of(8L, 8L)::equals,
                        List.of("Doorbells.press:fullFence", "Doorbells.reset:fullFence")));
    }

    /** Sends so many ones. */
    private LongSupplier sender(int bytes) {
        return () -> {
            byte[] ones = new byte[bytes];
            Arrays.fill(ones, (byte) 1);
            RingWriter writer = ends.newWriter();
            writer.send(ones, bytes, 0);
            while (writer.backlogBytes() > 0) {
                if (!writer.push()) {
                    RedirectedAccesses.idle();
                }
            }
            return bytes;
        };
    }

    /** Adds up what arrives. A reader that {@code dozes} takes each look for its last, and then needs the doorbell. */
    private long receive(int bytes, boolean dozes) {
        Doorbells doorbells = new Doorbells(ends.receiver());
        ArrivedBatches arrived = RingEnds.newArrivals();
        awaitDoorbell(doorbells);
        // The reader can be stopped while it makes its ring, so find out beforehand which block that will be.
        HeapRegion pool = ends.receiver().pool();
        long ring = pool.allocate(ends.receiver().layout().ringBytes(), MailboxLayout.ALIGNMENT);
        pool.free(ring);
        try {
            RingReader reader = new RingReader(ends.receiver(), arrived, 0);
            long sum = 0;
            while (sum < bytes) {
                if (dozes) {
                    doorbells.reset(0);
                }
                if (reader.receive()) {
                    sum += RingEnds.takeSum(arrived);
                } else if (dozes) {
                    awaitDoorbell(doorbells);
                } else {
                    RedirectedAccesses.idle();
                }
            }
            return sum;
        } finally {
            pool.free(ring);
        }
    }

    private static void awaitDoorbell(Doorbells doorbells) {
        boolean[] pressed = {false};
        while (!pressed[0]) {
            if (!doorbells.anyIsPressed()) {
                RedirectedAccesses.idle();
            }
            doorbells.forEachPressed(_ -> pressed[0] = true);
        }
    }
}
