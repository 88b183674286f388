package org.jshmem.tests.cluster;

import java.io.File;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/** Each PE puts its number to the next. PE 0 prints the sum of what arrived, and how many descriptors its JVM has. */
public final class RingAndSumProgram {
    private RingAndSumProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongArray cell = shmem.mallocLong(1);
            cell.put(0, shmem.myPe(), (shmem.myPe() + 1) % shmem.nPes());
            if (shmem.myPe() == 0) {
                // From two seconds on, the waiting PEs also look for a deadlock, which must not starve this one.
                Thread.sleep(3000);
            }
            shmem.barrierAll();
            long sum = shmem.world().reduce(ReduceOp.SUM, cell.getLocal(0));
            if (shmem.myPe() == 0) {
                System.out.println(sum + "\n" + new File("/proc/self/fd").list().length);
            }
        });
    }
}
