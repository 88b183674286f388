package org.jshmem.ordering;

import static org.jshmem.ordering.StressJob.JOB;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.Mailbox;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.Z_Result;

/** A message in a batch of its own. The actors go through the samples in one order, and the ring wraps round often. */
@JCStressTest
@Outcome(id = "true", expect = ACCEPTABLE, desc = "The message arrived whole and in its turn.")
@Outcome(expect = FORBIDDEN, desc = "A header overtook its batch, or a batch was overwritten before it was read.")
@State
public class MailboxStress {
    private static final AtomicLong SAMPLES = new AtomicLong();
    private static final List<Mailbox<Long>> MAILBOXES = JOB.newMailbox(Long.class);
    private static final ArrayDeque<Long> RECEIVED = new ArrayDeque<>();

    static {
        MAILBOXES.forEach(mailbox -> mailbox.onMessage((message, _) -> RECEIVED.add(message)));
    }

    private final long number = SAMPLES.incrementAndGet();

    @Actor
    public void sender() {
        MAILBOXES.get(0).send(number, 1);
        MAILBOXES.get(0).poll();
    }

    @Actor
    public void receiver(Z_Result result) {
        while (RECEIVED.isEmpty()) {
            MAILBOXES.get(1).poll();
        }
        result.r1 = RECEIVED.remove() == number;
    }
}
