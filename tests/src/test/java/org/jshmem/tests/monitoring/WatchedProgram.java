package org.jshmem.tests.monitoring;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import jdk.jfr.Recording;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemTimeoutException;
import org.jshmem.SymmetricLongArray;

/** The program of the monitoring tests. Each PE puts 100 longs to the next, and then does what its argument says. */
public final class WatchedProgram {
    private WatchedProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongArray data = shmem.mallocLong(100);
            shmem.monitor().beginPhase("ring");
            data.put(0, new long[100], (shmem.myPe() + 1) % shmem.nPes());
            shmem.barrierAll();
            switch (args[0]) {
                case "hang" -> hang(shmem, data);
                case "fail on cue" -> failOnCue(shmem, data, Path.of(args[1]));
                case "record" -> record(shmem, data, Path.of(args[1]));
                case "throw" -> {
                    if (shmem.myPe() == 1) {
                        throw new IllegalStateException("on purpose");
                    }
                }
                default -> System.out.println("done");
            }
        });
    }

    private static void hang(Shmem shmem, SymmetricLongArray data) {
        if (shmem.myPe() == 0) {
            data.waitUntil(0, Compare.EQ, 1);
        }
        shmem.world().reduce(ReduceOp.SUM, 1);
    }

    /** PE 2 fails once the file exists, and the others hang. */
    private static void failOnCue(Shmem shmem, SymmetricLongArray data, Path cue) throws InterruptedException {
        if (shmem.myPe() == 2) {
            while (!Files.exists(cue)) {
                Thread.sleep(10);
            }
            throw new IllegalStateException("on cue");
        }
        hang(shmem, data);
    }

    private static void record(Shmem shmem, SymmetricLongArray data, Path file) throws Exception {
        waitInVain(data);
        System.out.println("recording starts");
        try (Recording recording = new Recording()) {
            recording.start();
            shmem.world().reduce(ReduceOp.SUM, data, data, 3);
            waitInVain(data);
            recording.dump(file);
        }
    }

    private static void waitInVain(SymmetricLongArray data) {
        try {
            data.waitUntil(0, Compare.EQ, 1, Duration.ofMillis(5));
        } catch (ShmemTimeoutException expected) {
            System.out.println("waited");
        }
    }
}
