package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.rules.CollectiveKind;

/** Concatenates blocks of any lengths. The members first learn each other's counts and capacities. */
public final class CollectRequest extends CollectiveRequest {
    private long count;
    private long destCapacity;
    private long total;
    private long capacity;
    private boolean overlaps;

    public CollectRequest(GroupResources resources) {
        super(resources);
    }

    public CollectRequest with(long count, long destCapacity) {
        this.count = count;
        this.destCapacity = destCapacity;
        return this;
    }

    /** The total of the counts. It throws, on all members alike, if no data could be moved. */
    public long result() {
        if (total > capacity) {
            throw new IllegalArgumentException("dest is too short: the PEs collect " + total + " elements, and "
                    + (total > destCapacity ? "dest has length " + destCapacity : "another PE's dest has fewer"));
        }
        if (overlaps) {
            throw new IllegalArgumentException("dest overlaps source: collect needs separate buffers");
        }
        return total;
    }

    @Override
    public void run(CallSignature s) {
        int width = s.type().bytes();
        long pairs = allgatherPair(count, destCapacity);
        long[] starts = arguments.blocks().list(size);
        total = 0;
        long longest = 0;
        capacity = Long.MAX_VALUE;
        for (int pe = 0; pe < size; pe++) {
            long given = heap.get(JAVA_LONG, pairs + 2L * WORD * pe);
            capacity = Math.min(capacity, heap.get(JAVA_LONG, pairs + 2L * WORD * pe + WORD));
            longest = Math.max(longest, given);
            total += given;
            starts[pe + 1] = total * width;
        }
        overlaps = s.dest() < s.source() + longest * width && s.source() < s.dest() + total * width;
        if (total <= capacity && !overlaps) {
            arguments.set(s.dest(), s.source(), count * width, 0, false);
            runAlgorithm(CollectiveKind.ALLGATHER, Math.ceilDiv(total * width, size));
        }
    }
}
