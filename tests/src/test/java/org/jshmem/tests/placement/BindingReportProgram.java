package org.jshmem.tests.placement;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Locality;
import org.jshmem.Shmem;

/** Prints its rank, the CPUs that the kernel gives it, and what it shares with the next PE. */
final class BindingReportProgram {
    private BindingReportProgram() {}

    static void main() {
        Shmem.run(shmem -> {
            String cpus = Files.readAllLines(Path.of("/proc/thread-self/status")).stream()
                    .filter(line -> line.startsWith("Cpus_allowed_list:"))
                    .findFirst()
                    .orElseThrow()
                    .split("\\s+")[1];
            Locality next = shmem.locality((shmem.myPe() + 1) % shmem.nPes());
            IO.println("%d %s host=%b thread=%b self=%x"
                    .formatted(
                            shmem.myPe(),
                            cpus,
                            next.shares(Locality.Level.HOST),
                            next.shares(Locality.Level.HWTHREAD),
                            shmem.locality(shmem.myPe()).mask()));
        });
    }
}
