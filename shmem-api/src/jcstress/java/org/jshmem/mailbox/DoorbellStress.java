package org.jshmem.mailbox;

import static org.jshmem.ordering.StressJob.JOB;
import static org.jshmem.ordering.StressJob.MAX_SAMPLES;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jshmem.spml.WordAccess;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** A sender writes a header and rings, while the receiver stops watching that ring and takes its last look. */
@JCStressTest
@Outcome(
        id = {"true, false", "true, true", "false, true"},
        expect = ACCEPTABLE,
        desc = "The receiver saw the header, or will hear the doorbell.")
@Outcome(expect = FORBIDDEN, desc = "The batch would lie in the ring for ever.")
@State
public class DoorbellStress {
    private static final AtomicInteger SAMPLES = new AtomicInteger();
    private static final List<RingEnds> ALL_ENDS =
            Stream.generate(() -> RingEnds.in(JOB)).limit(MAX_SAMPLES).toList();

    private final RingEnds ends = ALL_ENDS.get(Math.floorMod(SAMPLES.getAndIncrement(), MAX_SAMPLES));
    private final Doorbells senderBells = new Doorbells(ends.sender());
    private final Doorbells receiverBells = new Doorbells(ends.receiver());

    /** A word of the block stands for the header. */
    private final long header =
            ends.receiver().blocks()[1] + ends.receiver().layout().bytesReadWord(0);

    public DoorbellStress() {
        WordAccess.store(ends.receiver().heap(), header, Long.BYTES, 0);
        senderBells.press(1);
        receiverBells.forEachPressed(_ -> {});
    }

    @Actor
    public void sender() {
        ends.sender().port().store(1, header, Long.BYTES, 1);
        senderBells.press(1);
    }

    @Actor
    public void receiver(ZZ_Result result) {
        receiverBells.reset(0);
        result.r1 = WordAccess.load(ends.receiver().heap(), header, Long.BYTES) == 1;
    }

    @Arbiter
    public void listen(ZZ_Result result) {
        result.r2 = receiverBells.anyIsPressed();
    }
}
