package org.jshmem.ordering;

import static org.jshmem.ordering.StressJob.ARRAY_0;
import static org.jshmem.ordering.StressJob.ARRAY_1;
import static org.jshmem.ordering.StressJob.PE_0;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** A put, a fence and a put of a flag. */
@JCStressTest
@Outcome(
        id = {"0, 0", "0, 1", "1, 1"},
        expect = ACCEPTABLE,
        desc = "The data came no later than the flag.")
@Outcome(expect = FORBIDDEN, desc = "The flag overtook the data.")
@State
public class FenceStress {
    private final int data = StressJob.newWord();
    private final int flag = StressJob.newWord();

    @Actor
    public void sender() {
        ARRAY_0.put(data, 1, 1);
        PE_0.fence();
        ARRAY_0.put(flag, 1, 1);
    }

    @Actor
    public void receiver(JJ_Result result) {
        result.r1 = ARRAY_1.getLocal(flag);
        result.r2 = ARRAY_1.getLocal(data);
    }
}
