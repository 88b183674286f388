package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.algorithms.Algorithm;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jshmem.collectives.rules.CollectiveKind;

/** A call on one word. One that is not on a value of the program's takes a vote. */
public final class WordRequest extends CollectiveRequest {
    private final Algorithm vote;
    private long bits;
    private long result;

    public WordRequest(GroupResources resources) {
        super(resources);
        this.vote = CollectiveKind.ALLREDUCE.algorithm(
                views.hostLayout().crowdedAndLarge() ? "nonoverlapping" : "recursive_doubling");
    }

    public WordRequest with(long bits) {
        this.bits = bits;
        return this;
    }

    public long result() {
        return result;
    }

    @Override
    public void run(CallSignature s) {
        long source = scratch.staging(2 * WORD);
        long dest = source + WORD;
        heap.set(JAVA_LONG, source, bits);
        reduction.select(s.type(), s.op());
        arguments.set(dest, source, WORD, s.root(), true);
        switch (s.call()) {
            case REDUCE_VALUE -> runAlgorithm(CollectiveKind.ALLREDUCE, WORD);
            case EXSCAN_VALUE -> runAlgorithm(CollectiveKind.SCAN, WORD);
            case BROADCAST_VALUE -> runAlgorithm(CollectiveKind.BCAST, WORD);
            default -> {
                arguments.tune(AlgorithmTuning.NONE);
                vote.run(views, arguments);
            }
        }
        result = heap.get(JAVA_LONG, dest);
    }
}
