package org.jshmem.loops.code;

import java.util.Arrays;
import org.jshmem.loops.LoopRun;

/**
 * The least and the greatest result that each lane of a stage has seen.
 *
 * <p>A double's <i>key</i> is its bits, with all but the sign inverted if that is set. Keys compare as {@code Math.min}
 * and {@code Math.max} compare numbers, and those of NaNs lie beyond the infinities. Comparing keys takes one
 * instruction, where comparing doubles as Java does takes a chain of six.
 */
final class ExtremeKeys {
    /** Where the greatest keys start. The least come first. */
    static final int GREATEST = VectorUnit.MAX_BITS / Long.SIZE;

    final long[] keys = new long[2 * GREATEST];
    private final double[] extremes = new double[2];

    void clear(double neutral) {
        Arrays.fill(keys, flip(Double.doubleToRawLongBits(neutral)));
    }

    void addTo(LoopRun run) {
        long least = keys[0];
        long greatest = keys[GREATEST];
        for (int lane = 1; lane < GREATEST; lane++) {
            least = Math.min(least, keys[lane]);
            greatest = Math.max(greatest, keys[GREATEST + lane]);
        }
        extremes[0] = Double.longBitsToDouble(flip(least));
        extremes[1] = Double.longBitsToDouble(flip(greatest));
        run.addResults(extremes, 0, extremes.length);
    }

    /** Turns bits into their key, and back. */
    private static long flip(long bits) {
        return bits ^ (bits >> 63 >>> 1);
    }
}
