package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.tests.harness.Result;

/** Sends a block from every PE to every PE and checks it, then prints the PE's host and its transport to each peer. */
public final class SurveyProgram {
    private static final int BLOCK = 8192;

    private SurveyProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            SymmetricLongArray inbox = shmem.mallocLong((long) BLOCK * shmem.nPes());
            long[] block = new long[BLOCK];
            Arrays.setAll(block, i -> (long) shmem.myPe() * BLOCK + i);
            StringJoiner transports = new StringJoiner(" ");
            for (int pe = 0; pe < shmem.nPes(); pe++) {
                inbox.put((long) shmem.myPe() * BLOCK, block, pe);
                transports.add(shmem.transport(pe));
            }
            shmem.barrierAll();
            for (long i = 0; i < inbox.length(); i++) {
                if (inbox.getLocal(i) != i) {
                    throw new AssertionError("element " + i + " is " + inbox.getLocal(i));
                }
            }
            String host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
            System.out.println(shmem.myPe() + " " + host + " " + transports);
        });
    }

    /** Checks a run of two PEs on each of three hosts. */
    static void assertTwoPerHost(Result result) {
        assertThat(result.expectSuccess().outLines())
                .containsExactlyInAnyOrder(
                        "0 n1 self shm tcp tcp tcp tcp",
                        "1 n1 shm self tcp tcp tcp tcp",
                        "2 n2 tcp tcp self shm tcp tcp",
                        "3 n2 tcp tcp shm self tcp tcp",
                        "4 n3 tcp tcp tcp tcp self shm",
                        "5 n3 tcp tcp tcp tcp shm self");
        assertThat(result.err()).isEmpty();
    }
}
