package org.jshmem.tests.cluster;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.Compare;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/**
 * Passes a value round a ring, and prints what this JVM holds by then: bytes allocated by all its threads, resident
 * KiB, and sockets.
 */
public final class FootprintProgram {
    private FootprintProgram() {}

    public static void main(String[] args) {
        boolean threads = System.getProperty("shmem_pes") != null;
        Shmem.run(shmem -> {
            SymmetricLongArray flag = shmem.mallocLong(1);
            flag.atomicSet(0, 1, (shmem.myPe() + 1) % shmem.nPes());
            flag.waitUntil(0, Compare.EQ, 1);
            shmem.barrierAll();
            if (!threads || shmem.myPe() == 0) {
                long resident = residentKib();
                long sockets = sockets();
                long allocated = ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getTotalThreadAllocatedBytes();
                System.out.println(allocated + " " + resident + " " + sockets);
            }
            shmem.barrierAll();
        });
    }

    private static long residentKib() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private static long sockets() throws IOException {
        List<Path> descriptors;
        try (Stream<Path> all = Files.list(Path.of("/proc/self/fd"))) {
            descriptors = all.toList();
        }
        long count = 0;
        for (Path descriptor : descriptors) {
            try {
                count += Files.readSymbolicLink(descriptor).toString().startsWith("socket:") ? 1 : 0;
            } catch (NoSuchFileException _) {
                // The listing's own descriptor.
            }
        }
        return count;
    }
}
