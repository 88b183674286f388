package org.jshmem.ordering;

import static org.jshmem.ordering.StressJob.ARRAY_0;
import static org.jshmem.ordering.StressJob.ARRAY_1;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.jshmem.SignalOp;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** A put with a signal. */
@JCStressTest
@Outcome(
        id = {"0, 0", "0, 1", "1, 1"},
        expect = ACCEPTABLE,
        desc = "The data came no later than the flag.")
@Outcome(expect = FORBIDDEN, desc = "The flag overtook the data.")
@State
public class SignalStress {
    private static final long[] ONE = {1};

    private final int data = StressJob.newWord();
    private final int flag = StressJob.newWord();

    @Actor
    public void sender() {
        ARRAY_0.putSignal(data, ONE, 0, 1, ARRAY_0, flag, 1, SignalOp.SET, 1);
    }

    @Actor
    public void receiver(JJ_Result result) {
        result.r1 = ARRAY_1.getLocal(flag);
        result.r2 = ARRAY_1.getLocal(data);
    }
}
