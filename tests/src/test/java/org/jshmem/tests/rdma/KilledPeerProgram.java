package org.jshmem.tests.rdma;

import java.util.Arrays;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;

/**
 * For 2 processes: PE 0 moves data to and from PE 1, kills it, and goes on. With an argument, they first ask for that
 * many MiB, and PE 0 prints the refusal.
 */
public final class KilledPeerProgram {
    private KilledPeerProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongArray pid = shmem.mallocLong(1);
            pid.setLocal(0, ProcessHandle.current().pid());
            if (args.length > 0) {
                askForTooMuch(shmem, Long.parseLong(args[0]) << 20);
            }
            SymmetricLongArray array = shmem.mallocLong(1 << 15);
            long[] data = new long[1 << 15];
            for (int round = 1; shmem.myPe() == 0; round++) {
                Arrays.fill(data, round);
                array.put(0, data, 1);
                shmem.quiet();
                data[data.length - 1] = 0;
                array.getInto(0, data, 1);
                if (data[data.length - 1] != round) {
                    throw new AssertionError("a get returned without its data");
                }
                if (round == 3) {
                    System.out.println("transfers passed");
                    ProcessHandle.of(pid.get(0, 1)).orElseThrow().destroyForcibly();
                }
            }
            shmem.barrierAll();
        });
    }

    private static void askForTooMuch(Shmem shmem, long bytes) {
        try {
            shmem.mallocByte(bytes);
        } catch (ShmemException e) {
            if (shmem.myPe() == 0) {
                System.out.println("refused: " + e.getMessage());
            }
        }
    }
}
