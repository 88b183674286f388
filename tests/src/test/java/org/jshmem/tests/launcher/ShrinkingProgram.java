package org.jshmem.tests.launcher;

import org.jshmem.Shmem;

/** A job that runs until it is started on at most as many PEs as its argument says. Each PE first prints its process. */
public final class ShrinkingProgram {
    private ShrinkingProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            shmem.barrierAll();
            System.out.println("PE " + shmem.myPe() + " of " + shmem.nPes() + " is "
                    + ProcessHandle.current().pid());
            while (shmem.nPes() > Integer.parseInt(args[0])) {
                Thread.sleep(50);
                shmem.barrierAll();
            }
        });
    }
}
