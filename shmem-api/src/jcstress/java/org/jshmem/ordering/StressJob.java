package org.jshmem.ordering;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jshmem.OpenJob;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/** The job that all samples of a test share. A test's first actor is PE 0, and its second is PE 1. */
public final class StressJob {
    /** jcstress keeps 10,240 samples, and makes the next ones while it still judges those. */
    public static final int MAX_SAMPLES = 1 << 15;

    private static final int WORDS = 2 * MAX_SAMPLES;
    private static final int LONGS_PER_LINE = 8;
    private static final AtomicInteger WORDS_TAKEN = new AtomicInteger();

    public static final OpenJob JOB = new OpenJob(2);
    static final Shmem PE_0 = JOB.pe(0);
    static final Shmem PE_1 = JOB.pe(1);

    private static final List<SymmetricLongArray> ARRAYS = JOB.newArray((long) WORDS * LONGS_PER_LINE);
    static final SymmetricLongArray ARRAY_0 = ARRAYS.get(0);
    static final SymmetricLongArray ARRAY_1 = ARRAYS.get(1);

    private StressJob() {}

    /** The index of an element that is zero on both PEs, and has its cache line to itself. */
    static int newWord() {
        int index = Math.floorMod(WORDS_TAKEN.getAndIncrement(), WORDS) * LONGS_PER_LINE;
        ARRAY_0.setLocal(index, 0);
        ARRAY_1.setLocal(index, 0);
        return index;
    }
}
