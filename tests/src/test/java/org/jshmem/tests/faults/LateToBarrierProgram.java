package org.jshmem.tests.faults;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;

/** PE 1 prints its process id, and stays away from a barrier until the given file exists. */
final class LateToBarrierProgram {
    private LateToBarrierProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            shmem.barrierAll();
            if (shmem.myPe() == 1) {
                IO.println(ProcessHandle.current().pid());
            }
            while (shmem.myPe() == 1 && !Files.exists(Path.of(args[0]))) {
                Thread.sleep(20);
            }
            shmem.barrierAll();
        });
    }
}
