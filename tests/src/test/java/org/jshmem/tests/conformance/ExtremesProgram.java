package org.jshmem.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Future;
import org.jshmem.Compare;
import org.jshmem.Context;
import org.jshmem.HeapExhaustedException;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.buffers.Buffers;
import org.jshmem.tests.harness.Processes;

/** The programs of {@link ExtremesTest}. Each needs a JVM or a machine of a special kind, and prints "ok" per PE. */
public final class ExtremesProgram {
    private static final long GIB = 1L << 30;

    private ExtremesProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            switch (args[0]) {
                case "smallShm" -> smallShm(shmem);
                case "huge" -> huge(shmem);
                case "threads" -> threads(shmem);
                case "independent" -> independent(shmem);
                case "stall" -> stall(shmem, Path.of(args[1]));
                case "soak" -> soak(shmem, Integer.parseInt(args[1]));
                default -> throw new IllegalArgumentException(args[0]);
            }
            System.out.println("ok");
        });
    }

    private static void smallShm(Shmem shmem) {
        assertThatThrownBy(() -> shmem.mallocByte(128 << 20))
                .isInstanceOf(HeapExhaustedException.class)
                .hasMessageContainingAll("128", "/dev/shm", "MiB free");
        SymmetricLongArray smaller = shmem.mallocLong(1 << 20);
        smaller.put((1 << 20) - 1, 7, Pes.next(shmem));
        shmem.barrierAll();
        assertThat(smaller.getLocal((1 << 20) - 1)).isEqualTo(7);
    }

    /**
     * PE 0 puts its first 3 GiB on PE 1 in two transfers, and gets them back to the same place. The long one crosses the
     * 4 GiB mark, and the short one starts above it.
     */
    private static void huge(Shmem shmem) {
        long count = 3 * GIB / 8;
        long tail = 1 << 20;
        long head = count - tail;
        long start = GIB / 8 + 2 * tail + 1;
        SymmetricLongArray array = shmem.mallocLong(start + count + 1);
        MemorySegment memory = array.localSegment();
        if (shmem.myPe() == 0) {
            for (long i = 0; i < count; i++) {
                memory.setAtIndex(JAVA_LONG, i, ~i);
            }
            array.put(start, array, 0, head, 1);
            array.put(start + head, array, head, tail, 1);
            shmem.quiet();
            array.getInto(start, array, start, head, 1);
            array.getInto(start + head, array, start + head, tail, 1);
        }
        shmem.barrierAll();
        for (long i = 0; i < count; i++) {
            if (memory.getAtIndex(JAVA_LONG, start + i) != ~i) {
                throw new AssertionError("element " + i + " is wrong");
            }
        }
        assertThat(array.get(start - 1, 1) | array.getLocal(start + count)).isZero();
        assertThat(array.atomicFetch(start + count - 1, Pes.next(shmem))).isEqualTo(-count);
        assertThatThrownBy(() -> Buffers.agrona(array)).hasMessageContaining("slice");
        assertThat(Buffers.agrona(array.slice(start + head, 2)).getLong(8)).isEqualTo(~(head + 1));
    }

    private static void threads(Shmem shmem) throws Exception {
        int count = 1 << 19;
        SymmetricLongArray array = shmem.mallocLong(32L * count);
        Pes.inThreads(32, thread -> {
            long[] sent = new long[count];
            Arrays.setAll(sent, i -> (long) thread << 32 | i);
            long[] back = new long[count];
            try (Context context = shmem.createContext()) {
                SymmetricLongArray own =
                        array.slice((long) thread * count, count).with(context);
                own.put(0, sent, Pes.next(shmem));
                context.quiet();
                own.getInto(0, back, Pes.next(shmem));
            }
            assertThat(Arrays.mismatch(sent, back)).isEqualTo(-1);
        });
    }

    /** While one of PE 0's contexts is stuck on a stopped PE 2, its other contexts carry on with PE 1. */
    private static void independent(Shmem shmem) throws Exception {
        SymmetricLongArray array = shmem.mallocLong(1 << 22);
        long pid = shmem.world().broadcastLong(ProcessHandle.current().pid(), 2);
        shmem.barrierAll();
        if (shmem.myPe() != 0) {
            return;
        }
        try (Context stuck = shmem.createContext();
                Context free = shmem.createContext()) {
            array.with(stuck).get(0, 2);
            Future<Boolean> flood;
            Processes.signal("STOP", pid);
            try {
                array.with(stuck).put(0, 1, 2);
                flood = Pes.start(() -> {
                    array.with(stuck).put(0, array, 0, array.length(), 2);
                    stuck.quiet();
                    return true;
                });
                for (int i = 1; i <= 200; i++) {
                    array.with(free).put(0, i, 1);
                    free.quiet();
                    assertThat(array.get(0, 1)).isEqualTo(i);
                    shmem.quiet();
                }
                assertThat(flood).isNotDone();
            } finally {
                Processes.signal("CONT", pid);
            }
            flood.get();
        }
    }

    /** PE 0 waits for a flag and PE 1 in a barrier, while PE 2 is busy until a file appears. */
    private static void stall(Shmem shmem, Path release) throws InterruptedException {
        SymmetricLongArray flag = shmem.mallocLong(4);
        if (shmem.myPe() == 0) {
            flag.waitUntil(3, Compare.EQ, 7);
        } else if (shmem.myPe() == 2) {
            while (!Files.exists(release)) {
                Thread.sleep(10);
            }
            flag.put(3, 7, 0);
        }
        shmem.barrierAll();
    }

    private static void soak(Shmem shmem, int rounds) throws IOException {
        churn(shmem, 1000);
        Usage before = Usage.of(shmem);
        churn(shmem, rounds);
        Usage after = Usage.of(shmem);
        assertThat(after.descriptors).isLessThanOrEqualTo(before.descriptors + 2);
        assertThat(after.threads).isLessThanOrEqualTo(before.threads + 2);
        assertThat(after.javaHeap).isLessThan(before.javaHeap + (1 << 20));
        assertThat(after.sharedKib).isLessThan(before.sharedKib + 1024);
        System.err.println(before + " -> " + after);
    }

    private static void churn(Shmem shmem, int rounds) {
        for (int round = 0; round < rounds; round++) {
            SymmetricLongArray array = shmem.mallocLong(1 + round % 1000);
            Team team = shmem.world().split(0, -shmem.myPe());
            try (Context context = team.createContext()) {
                assertThat(array.with(context).atomicFetchInc(0, shmem.myPe())).isZero();
            }
            team.destroy();
            if (round % 100 == 0) {
                array.localSegment().fill((byte) 1);
                shmem.newLock().free();
            }
            array.free();
        }
    }

    private record Usage(int descriptors, int threads, long javaHeap, long sharedKib) {
        static Usage of(Shmem shmem) throws IOException {
            shmem.barrierAll();
            System.gc();
            String status = Files.readString(Path.of("/proc/self/status"));
            return new Usage(
                    new File("/proc/self/fd").list().length,
                    ManagementFactory.getThreadMXBean().getThreadCount(),
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                    Long.parseLong(status.replaceAll("(?s).*RssShmem:\\s*(\\d+).*", "$1")));
        }
    }
}
