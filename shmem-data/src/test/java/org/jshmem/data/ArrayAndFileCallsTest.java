package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

/** Each collective call of a distributed array or a shared file is one call to mismatches and interrupts. */
class ArrayAndFileCallsTest {
    private static final String FIRST = "distributed array no. 1 (1000 longs)";

    @TempDir
    Path folder;

    @ShmemTest(pes = 3)
    void aMismatchIsReportedAsTheProgramsCalls(Shmem shmem) {
        DistributedLongArray a = DistributedLongArray.create(shmem, 1000);
        DistributedLongArray b = DistributedLongArray.create(shmem, 1000);
        Map<String, Runnable> calls = calls(shmem, a);
        calls.put("free() of " + FIRST, a::free);
        calls.forEach((description, call) -> assertMismatch(shmem, call, shmem::barrierAll, description));

        Path path = folder.resolve("a.npy");
        assertMismatch(shmem, a::min, a::max, "min() of " + FIRST);
        assertMismatch(shmem, a::sum, b::sum, "sum() of distributed array no. 2");
        assertMismatch(shmem, () -> a.fill(i -> 7), () -> b.fill(i -> 7), "fill() of distributed array no. 2");
        assertMismatch(shmem, () -> a.writeNpy(path), () -> b.writeNpy(path), ") of distributed array no. 2");
        assertMismatch(shmem, () -> a.writeNpy(path), () -> a.writeNpy(folder.resolve("b.npy")), "b.npy");
        assertMismatch(
                shmem,
                () -> DistributedLongArray.create(shmem, 5),
                () -> DistributedDoubleArray.create(shmem, 5),
                "DistributedDoubleArray.create(length 5)");
        assertThat(a.sum() + b.sum()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @ShmemTest(pes = 3)
    void aCallThatAnInterruptEndsCanBeMadeAgain(Shmem shmem) {
        DistributedLongArray a = DistributedLongArray.create(shmem, 1000);
        SymmetricLongArray go = shmem.mallocLong(1);
        long round = 0;
        for (Runnable call : calls(shmem, a).values()) {
            round++;
            if (shmem.myPe() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(call::run).hasMessageContaining("interrupt");
                assertThat(Thread.interrupted()).isTrue();
                go.atomicSet(0, round, 2);
            } else if (shmem.myPe() == 2) {
                go.waitUntil(0, Compare.EQ, round);
            }
            call.run();
        }
    }

    @ShmemTest(pes = 3, spml = "shm")
    void anInterruptAtAnyMomentSplitsNoCall(Shmem shmem) {
        DistributedLongArray a = DistributedLongArray.create(shmem, 1000);
        Thread pe = Thread.currentThread();
        Thread interrupter = Thread.ofPlatform().start(() -> {
            while (shmem.myPe() == 0 && !Thread.currentThread().isInterrupted()) {
                pe.interrupt();
                LockSupport.parkNanos(300_000);
            }
        });
        try {
            for (int round = 0; round < 5; round++) {
                calls(shmem, a).values().forEach(call -> retry(shmem, call));
            }
        } finally {
            interrupter.interrupt();
            while (interrupter.isAlive()) {
                Thread.yield();
            }
            Thread.interrupted();
        }
    }

    /** By description, in an order in which each finds the results of those before it. */
    private Map<String, Runnable> calls(Shmem shmem, DistributedLongArray a) {
        Team team = shmem.world();
        Path npy = folder.resolve("a.npy");
        Path text = folder.resolve("a.txt");
        Map<String, Runnable> calls = new LinkedHashMap<>();
        calls.put("DistributedIntArray.create(length 9)", () -> DistributedIntArray.create(shmem, 9));
        calls.put("fill() of " + FIRST, () -> a.fill(i -> i == 1 ? -2 : i));
        calls.put("accumulate() of " + FIRST, () -> a.accumulate(new long[] {1}, new long[] {1}));
        calls.put("sum() of " + FIRST, () -> assertThat(a.sum()).isEqualTo(499_500));
        calls.put("min() of " + FIRST, () -> assertThat(a.min()).isZero());
        calls.put("max() of " + FIRST, () -> assertThat(a.max()).isEqualTo(999));
        calls.put("DistributedLongArray.writeNpy(" + npy + ") of " + FIRST, () -> a.writeNpy(npy));
        calls.put(
                "DistributedLongArray.readNpy(" + npy + ")",
                () -> assertThat(DistributedLongArray.readNpy(shmem, npy).get(999))
                        .isEqualTo(999));
        calls.put("SharedFiles.write(" + text + ")", () -> SharedFiles.write(team, text, List.of("" + team.myPe())));
        calls.put(
                "SharedFiles.lines(" + text + ")",
                () -> assertThat(SharedFiles.lines(team, text)).containsExactly("" + team.myPe()));
        return calls;
    }

    private static void assertMismatch(Shmem shmem, Runnable first, Runnable others, String words) {
        assertThatThrownBy(shmem.myPe() == 0 ? first::run : others::run)
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContaining(words);
    }

    private static void retry(Shmem shmem, Runnable call) {
        while (true) {
            try {
                call.run();
                return;
            } catch (ShmemException e) {
                if (shmem.myPe() != 0 || !String.valueOf(e.getMessage()).contains("interrupt")) {
                    throw e;
                }
                Thread.interrupted();
            }
        }
    }
}
