package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.rules.CollectiveKind;
import org.jspecify.annotations.Nullable;

/**
 * An all-to-all of blocks of any lengths. The members exchange their counts, and learn whether every dest will do, before
 * any data moves. A call allocates its result anyway, so each makes its own request.
 */
public final class AlltoallvRequest extends CollectiveRequest {
    /** Stands for the capacity of a dest whose filled part would overlap the source. */
    private static final long OVERLAPS = -1;

    private final long[] sent;
    private final long[] received = new long[size];
    private final long destCapacity;
    private @Nullable String refusal;

    public AlltoallvRequest(GroupResources resources, long[] counts, long destCapacity) {
        super(resources);
        this.sent = counts;
        this.destCapacity = destCapacity;
    }

    /** The counts received, by rank. It throws, on all members alike, if no data could be moved. */
    public long[] result() {
        if (refusal != null) {
            throw new IllegalArgumentException(refusal);
        }
        return received;
    }

    @Override
    public void run(CallSignature s) {
        int width = s.type().bytes();
        exchangeCounts();
        long needed = LongStream.of(received).sum();
        long sourceEnd = s.source() + LongStream.of(sent).sum() * width;
        boolean overlaps = Math.max(s.dest(), s.source()) < Math.min(s.dest() + needed * width, sourceEnd);
        refusal = refusal(allgatherPair(needed, overlaps && needed <= destCapacity ? OVERLAPS : destCapacity));
        if (refusal == null) {
            exchangeBlocks(starts(s.dest(), received, width), starts(s.source(), sent, width));
        }
    }

    private void exchangeCounts() {
        long source = scratch.staging(2L * size * WORD);
        long dest = source + (long) size * WORD;
        MemorySegment.copy(sent, 0, heap, JAVA_LONG, source, size);
        reduction.select(ElementType.LONG, ReduceOperator.SUM);
        arguments.set(dest, source, WORD, 0, false);
        runAlgorithm(CollectiveKind.ALLTOALL, WORD);
        MemorySegment.copy(heap, JAVA_LONG, dest, received, 0, size);
    }

    /** Of the dests that are too short it names the one that needs most, so that one change of length mends all. */
    private @Nullable String refusal(long pairs) {
        String refusal = null;
        long most = 0;
        for (int pe = 0; pe < size; pe++) {
            long needed = heap.get(JAVA_LONG, pairs + 2L * WORD * pe);
            long capacity = heap.get(JAVA_LONG, pairs + 2L * WORD * pe + WORD);
            if (capacity == OVERLAPS) {
                return "dest and source overlap on PE " + pe + ", and alltoallv cannot work in place";
            }
            if (needed > Math.max(capacity, most)) {
                most = needed;
                refusal = "dest is too short: PE " + pe + " needs " + needed + " elements, and its dest has length "
                        + capacity;
            }
        }
        return refusal;
    }

    /** Every receive is open before the first send, so no send waits for more than its peer's arrival here. */
    private void exchangeBlocks(long[] into, long[] from) {
        RankGroup pes = views.all();
        for (int distance = 1; distance < size; distance++) {
            int peer = pes.after(-distance);
            pes.post(peer, into[peer], into[peer + 1] - into[peer]);
        }
        for (int distance = 1; distance < size; distance++) {
            int peer = pes.after(distance);
            pes.send(peer, from[peer], from[peer + 1] - from[peer]);
        }
        int own = pes.rank();
        pes.copy(into[own], from[own], from[own + 1] - from[own]);
        for (int distance = 1; distance < size; distance++) {
            pes.complete(pes.after(-distance));
        }
    }

    private long[] starts(long first, long[] counts, int width) {
        long[] starts = new long[size + 1];
        starts[0] = first;
        for (int pe = 0; pe < size; pe++) {
            starts[pe + 1] = starts[pe] + counts[pe] * width;
        }
        return starts;
    }
}
