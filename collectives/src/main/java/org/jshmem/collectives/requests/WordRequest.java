package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import org.jshmem.collectives.Signature;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.Tuning;
import org.jshmem.collectives.rules.Collective;

/** A call on one word. One that is not on a value of the program's takes a vote. */
public final class WordRequest extends CollectiveRequest {
    private final Algorithm vote = Collective.ALLREDUCE.algorithm("recursive_doubling");
    private long bits;
    private long result;

    public WordRequest(GroupResources resources) {
        super(resources);
    }

    public WordRequest with(long bits) {
        this.bits = bits;
        return this;
    }

    public long result() {
        return result;
    }

    @Override
    public void run(Signature s) {
        long source = scratch.staging(2 * WORD);
        long dest = source + WORD;
        heap.set(JAVA_LONG, source, bits);
        reduction.select(s.type(), s.op());
        arguments.set(dest, source, WORD, s.root(), true);
        switch (s.call()) {
            case REDUCE_VALUE -> runAlgorithm(Collective.ALLREDUCE, WORD);
            case EXSCAN_VALUE -> runAlgorithm(Collective.SCAN, WORD);
            case BROADCAST_VALUE -> runAlgorithm(Collective.BCAST, WORD);
            default -> {
                arguments.tune(Tuning.NONE);
                vote.run(crew, arguments);
            }
        }
        result = heap.get(JAVA_LONG, dest);
    }
}
