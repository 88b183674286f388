package org.jshmem.placement.policies;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Ways of dividing a number of PEs among hosts. Each returns a count per host. */
final class PesPerHost {
    private PesPerHost() {}

    /** Fills each host's slots in turn, then shares out any excess evenly. */
    static int[] inTurn(int pes, int[] slots, int[] limits) {
        int[] counts = new int[slots.length];
        int left = pes;
        for (int i = 0; i < slots.length; i++) {
            counts[i] = Math.min(left, slots[i]);
            left -= counts[i];
        }
        return topUp(counts, left, limits);
    }

    static int[] evenly(int pes, int[] limits) {
        return topUp(new int[limits.length], pes, limits);
    }

    /** Gives each object of all hosts the same number, and the first objects the remainder. */
    static int[] byObject(int pes, int[] objects, int[] limits) {
        int total = Arrays.stream(objects).sum();
        int[] counts = new int[objects.length];
        int remainder = pes % total;
        for (int i = 0; i < objects.length; i++) {
            int extra = Math.min(remainder, objects[i]);
            remainder -= extra;
            counts[i] = Math.min(limits[i], pes / total * objects[i] + extra);
        }
        return topUp(counts, pes - Arrays.stream(counts).sum(), limits);
    }

    /** Splits what is left evenly over the hosts with room, the remainder going to the first, until none is left. */
    private static int[] topUp(int[] counts, int pes, int[] limits) {
        for (int left = pes; left > 0; ) {
            int[] open = IntStream.range(0, counts.length)
                    .filter(i -> counts[i] < limits[i])
                    .toArray();
            int each = left / open.length;
            int remainder = left % open.length;
            for (int k = 0; k < open.length; k++) {
                int given = Math.min(each + (k < remainder ? 1 : 0), limits[open[k]] - counts[open[k]]);
                counts[open[k]] += given;
                left -= given;
            }
        }
        return counts;
    }
}
