package org.jshmem.ordering;

import static org.jshmem.ordering.StressJob.ARRAY_0;
import static org.jshmem.ordering.StressJob.ARRAY_1;
import static org.jshmem.ordering.StressJob.JOB;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLock;
import org.jshmem.SymmetricLongArray;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Both PEs count under a lock. */
@JCStressTest
@Outcome(
        id = {"0, 1", "1, 0"},
        expect = ACCEPTABLE,
        desc = "One PE saw what the other had put.")
@Outcome(expect = FORBIDDEN, desc = "Both held the lock, or the second missed a put of the first.")
@State
public class LockStress {
    private static final List<SymmetricLock> LOCKS = JOB.onAll(Shmem::newLock);

    private final int counter = StressJob.newWord();

    @Actor
    public void first(JJ_Result result) {
        result.r1 = count(LOCKS.get(0), ARRAY_0);
    }

    @Actor
    public void second(JJ_Result result) {
        result.r2 = count(LOCKS.get(1), ARRAY_1);
    }

    private long count(SymmetricLock lock, SymmetricLongArray array) {
        lock.lock();
        try {
            long count = array.get(counter, 0);
            array.put(counter, count + 1, 0);
            return count;
        } finally {
            lock.unlock();
        }
    }
}
