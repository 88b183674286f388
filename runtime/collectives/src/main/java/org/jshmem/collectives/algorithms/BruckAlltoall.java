package org.jshmem.collectives.algorithms;

import org.jshmem.collectives.messaging.GroupViews;
import org.jshmem.collectives.messaging.RankGroup;
import org.jshmem.collectives.messaging.ScratchSpace;

/** Each block travels by one hop for each bit of its distance, packed with all that take the same hop. */
final class BruckAlltoall implements Algorithm {
    @Override
    public void run(GroupViews views, AlgorithmArguments r) {
        RankGroup pes = views.all();
        int size = pes.size();
        long step = r.segment(pes, ScratchSpace.share(2 * size));
        for (long done = 0; done < r.bytes; done += step) {
            long length = Math.min(step, r.bytes - done);
            // Slot i holds the block whose whole journey is i places long.
            long slots = pes.work(2L * size * length);
            for (int i = 0; i < size; i++) {
                pes.copy(slots + i * length, r.source + pes.after(i) * r.bytes + done, length);
            }
            for (int bit = 1; bit < size; bit *= 2) {
                hop(pes, slots, length, bit);
            }
            for (int i = 0; i < size; i++) {
                pes.copy(r.dest + pes.after(-i) * r.bytes + done, slots + i * length, length);
            }
        }
    }

    private static void hop(RankGroup pes, long slots, long length, int bit) {
        int size = pes.size();
        long out = slots + size * length;
        long packed = 0;
        for (int i = bit; i < size; i += 2 * bit) {
            long run = Math.min(bit, size - i) * length;
            pes.copy(out + packed, slots + i * length, run);
            packed += run;
        }
        long in = out + packed;
        pes.exchange(pes.after(bit), out, packed, pes.after(-bit), in, packed);
        for (int i = bit; i < size; i += 2 * bit) {
            long run = Math.min(bit, size - i) * length;
            pes.copy(slots + i * length, in, run);
            in += run;
        }
    }
}
