package com.example;

import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/** Counts values in a histogram that has one bin on each PE. */
public final class Histogram {
    private Histogram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            long total = shmem.world().reduce(ReduceOp.SUM, count(shmem, 1000));
            if (shmem.myPe() == 0) {
                System.out.println("Counted " + total + " values on " + shmem.nPes() + " PEs");
            }
        });
    }

    /** Every PE files the numbers below a limit by their remainder. Returns this PE's bin. */
    static long count(Shmem shmem, int limit) {
        SymmetricLongArray bin = shmem.mallocLong(1);
        for (int value = 0; value < limit; value++) {
            bin.atomicInc(0, value % shmem.nPes());
        }
        shmem.barrierAll();
        long count = bin.getLocal(0);
        bin.free();
        return count;
    }
}
