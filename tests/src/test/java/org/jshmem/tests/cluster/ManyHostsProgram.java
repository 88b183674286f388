package org.jshmem.tests.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;

/** Runs the samples bfs and heat in one job, and prints a PE's mean memory before and after them. */
public final class ManyHostsProgram {
    private ManyHostsProgram() {}

    /** Takes the main classes of the two samples. */
    public static void main(String[] args) {
        Shmem.run(shmem -> {
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                System.out.println("started");
            }
            printMemory(shmem, "after start-up");
            runSample(args[0], "12");
            runSample(args[1], "256", "50");
            printMemory(shmem, "after the samples");
        });
    }

    private static void runSample(String mainClass, String... args) throws ReflectiveOperationException {
        Class.forName(mainClass).getMethod("main", String[].class).invoke(null, (Object) args);
    }

    private static void printMemory(Shmem shmem, String when) throws IOException {
        long resident = shmem.world().reduce(ReduceOp.SUM, kib("Rss:")) / shmem.nPes() / 1024;
        long proportional = shmem.world().reduce(ReduceOp.SUM, kib("Pss:")) / shmem.nPes() / 1024;
        if (shmem.myPe() == 0) {
            System.out.println(when + ": " + resident + " MiB resident, " + proportional + " MiB proportional");
        }
    }

    private static long kib(String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/smaps_rollup")).stream()
                .filter(line -> line.startsWith(field))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
