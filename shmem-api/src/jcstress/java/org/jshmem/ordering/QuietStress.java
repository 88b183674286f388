package org.jshmem.ordering;

import static org.jshmem.ordering.StressJob.ARRAY_0;
import static org.jshmem.ordering.StressJob.ARRAY_1;
import static org.jshmem.ordering.StressJob.PE_0;
import static org.jshmem.ordering.StressJob.PE_1;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.JJ_Result;

/** Each PE puts to the other, quiets, and looks at its own element. */
@JCStressTest
@Outcome(
        id = {"0, 1", "1, 0", "1, 1"},
        expect = ACCEPTABLE,
        desc = "The put that was complete first was seen.")
@Outcome(expect = FORBIDDEN, desc = "A quiet returned before its put was visible.")
@State
public class QuietStress {
    private final int word = StressJob.newWord();

    @Actor
    public void first(JJ_Result result) {
        ARRAY_0.put(word, 1, 1);
        PE_0.quiet();
        result.r1 = ARRAY_0.getLocal(word);
    }

    @Actor
    public void second(JJ_Result result) {
        ARRAY_1.put(word, 1, 0);
        PE_1.quiet();
        result.r2 = ARRAY_1.getLocal(word);
    }
}
