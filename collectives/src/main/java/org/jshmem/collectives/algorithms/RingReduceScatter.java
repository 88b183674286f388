package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.wire.Circle;
import org.jshmem.collectives.wire.Crew;
import org.jshmem.collectives.wire.Scratch;

/** Each block goes round the ring, gathering every PE's data, and stops at its PE. */
final class RingReduceScatter implements Algorithm {
    @Override
    public void run(Crew crew, Request r) {
        Circle pes = crew.all();
        long step = r.segment(pes, Scratch.LIMIT);
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            long partial = r.source + pes.after(-1) * r.bytes + done;
            for (int hop = 1; hop < pes.size(); hop++) {
                long into = hop == pes.size() - 1 ? r.dest + done : pes.work(length);
                Ring.passAndCombine(
                        pes, partial, length, into, r.source + pes.after(-hop - 1) * r.bytes + done, length);
                partial = into;
            }
            pes.copy(r.dest + done, partial, length);
        }
    }
}
