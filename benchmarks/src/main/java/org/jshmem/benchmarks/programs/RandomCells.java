package org.jshmem.benchmarks.programs;

import org.jshmem.Shmem;

/** The cells of a spread table that one PE of kernels.c picks. */
final class RandomCells {
    static final int CELLS_PER_PE = 10_000;
    static final int CELLS_PER_PE_OF_LARGE_TABLE = 5_000_000;
    static final int ITEMS = 4_000_000;

    private RandomCells() {}

    /** Each item is {@code cell << 16 | owner}, where the cell counts within its owner's part. */
    static long[] pick(Shmem shmem, int count) {
        return pick(shmem, count, CELLS_PER_PE);
    }

    static long[] pick(Shmem shmem, int count, int cellsPerPe) {
        long[] items = new long[count];
        long seed = 0x9E3779B97F4A7C15L * (shmem.myPe() + 1);
        for (int i = 0; i < count; i++) {
            seed ^= seed << 13;
            seed ^= seed >>> 7;
            seed ^= seed << 17;
            long cell = (seed >>> 1) % ((long) cellsPerPe * shmem.nPes());
            items[i] = (cell % cellsPerPe) << 16 | cell / cellsPerPe;
        }
        return items;
    }
}
