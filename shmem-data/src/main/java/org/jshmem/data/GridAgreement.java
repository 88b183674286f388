package org.jshmem.data;

import java.util.Arrays;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.ReduceOp;
import org.jshmem.ShmemException;
import org.jshmem.Team;

/** The collective steps by which either all PEs get a new grid, or all throw. */
final class GridAgreement {
    private GridAgreement() {}

    static void requireSameGrid(Team team, int[] shape, int halo, boolean[] periodic) {
        // Each number beside its complement: a bit that is set in both, after an OR, differs between PEs.
        long[] words = new long[8];
        for (int dimension = 0; dimension < shape.length; dimension++) {
            words[dimension] = periodic[dimension] ? -shape[dimension] : shape[dimension];
        }
        words[3] = halo;
        for (int i = 0; i < 4; i++) {
            words[4 + i] = ~words[i];
        }
        team.reduce(ReduceOp.OR, words);
        for (int i = 0; i < 4; i++) {
            if ((words[i] & words[4 + i]) != 0) {
                throw new CollectiveMismatchException("the PEs build different grids. PE " + team.myPe()
                        + " gave the shape " + Arrays.toString(shape) + ", halo " + halo + " and periodic "
                        + Arrays.toString(periodic) + "; all must give the same.");
            }
        }
    }

    static double[] allocateTile(Team team, TileLayout layout) {
        double[] values = {};
        try {
            values = new double[layout.arrayLength()];
        } catch (OutOfMemoryError _) {
            // All PEs hear of it below.
        }
        long lacking = team.reduce(ReduceOp.MAX, values.length < layout.arrayLength() ? layout.arrayLength() : 0L);
        if (lacking > 0) {
            throw new ShmemException(
                    "cannot make a " + layout.tiling + ": a PE's Java heap has no room for its tile of "
                            + Math.ceilDiv(lacking * Double.BYTES, 1 << 20)
                            + " MiB. Use more hosts, or give each PE a larger heap, as in jshmem run -J-Xmx8g.",
                    null);
        }
        return values;
    }
}
