package org.jshmem.collectives.requests;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.messaging.ScratchSpace;

/** A call on Java byte arrays of any length, which pass through scratch space a piece at a time. */
abstract class BytesRequest extends CollectiveRequest {
    static final byte[] NO_BYTES = {};

    private static final int PIECE = (int) ScratchSpace.LIMIT / 2;

    BytesRequest(GroupResources resources) {
        super(resources);
    }

    /** Sends one array while it fills another. The other ends name the same lengths; an empty array is no message. */
    final void transfer(int to, byte[] outgoing, int from, byte[] incoming) {
        for (int done = 0; done < Math.max(outgoing.length, incoming.length); done += PIECE) {
            int bytesOut = Math.clamp(outgoing.length - done, 0, PIECE);
            int bytesIn = Math.clamp(incoming.length - done, 0, PIECE);
            long source = scratch.staging((long) bytesOut + bytesIn);
            MemorySegment.copy(outgoing, Math.min(done, outgoing.length), heap, JAVA_BYTE, source, bytesOut);
            views.all().exchange(to, source, bytesOut, from, source + bytesOut, bytesIn);
            MemorySegment.copy(heap, JAVA_BYTE, source + bytesOut, incoming, Math.min(done, incoming.length), bytesIn);
        }
    }
}
