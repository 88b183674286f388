package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import org.jshmem.collectives.CallSignature;

/** Gives every member all members' words. It serves splits, which allocate anyway, so each call makes its own. */
public final class AllgatherWordRequest extends CollectiveRequest {
    private final long value;
    private final long[] values = new long[size];

    public AllgatherWordRequest(GroupResources resources, long value) {
        super(resources);
        this.value = value;
    }

    /** The words, by rank. */
    public long[] result() {
        return values;
    }

    @Override
    public void run(CallSignature s) {
        long pairs = allgatherPair(value, 0);
        for (int pe = 0; pe < size; pe++) {
            values[pe] = heap.get(JAVA_LONG, pairs + 2L * WORD * pe);
        }
    }
}
