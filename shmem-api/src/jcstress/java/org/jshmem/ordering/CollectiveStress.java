package org.jshmem.ordering;

import static org.jshmem.ordering.StressJob.ARRAY_0;
import static org.jshmem.ordering.StressJob.ARRAY_1;
import static org.jshmem.ordering.StressJob.PE_0;
import static org.jshmem.ordering.StressJob.PE_1;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Each PE stores an element, sums the number of the sample with the other, and gets its element. The actors go through the samples in one order, so their calls pair up. */
@JCStressTest
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Both saw the message, and what was stored before it.")
@Outcome(expect = FORBIDDEN, desc = "The counter of a message overtook its data, or an earlier store.")
@State
public class CollectiveStress {
    private final int word = StressJob.newWord();

    @Actor
    public void first(ZZ_Result result) {
        result.r1 = seesOther(PE_0, ARRAY_0);
    }

    @Actor
    public void second(ZZ_Result result) {
        result.r2 = seesOther(PE_1, ARRAY_1);
    }

    private boolean seesOther(Shmem shmem, SymmetricLongArray array) {
        array.setLocal(word, 1);
        long sum = shmem.world().reduce(ReduceOp.SUM, (long) word);
        return sum == 2L * word && array.get(word, 1 - shmem.myPe()) == 1;
    }
}
