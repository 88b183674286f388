package org.jshmem.ordering;

import static org.jshmem.ordering.StressJob.ARRAY_0;
import static org.jshmem.ordering.StressJob.ARRAY_1;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.jshmem.SignalOp;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/** Both PEs add to one signal. */
@JCStressTest
@Outcome(id = "2", expect = ACCEPTABLE, desc = "Both signals count.")
@Outcome(expect = FORBIDDEN, desc = "A signal was lost.")
@State
public class SignalAddStress {
    private static final long[] ONE = {1};

    private final int data = StressJob.newWord();
    private final int signal = StressJob.newWord();

    @Actor
    public void first() {
        ARRAY_0.putSignal(data, ONE, 0, 1, ARRAY_0, signal, 1, SignalOp.ADD, 1);
    }

    @Actor
    public void second() {
        ARRAY_1.putSignal(data + 1, ONE, 0, 1, ARRAY_1, signal, 1, SignalOp.ADD, 1);
    }

    @Arbiter
    public void count(J_Result result) {
        result.r1 = ARRAY_1.getLocal(signal);
    }
}
