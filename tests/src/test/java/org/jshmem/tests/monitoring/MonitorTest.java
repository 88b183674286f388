package org.jshmem.tests.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.jshmem.Counters.Operation.ATOMIC;
import static org.jshmem.Counters.Operation.COLLECTIVE;
import static org.jshmem.Counters.Operation.FETCHING_ATOMIC;
import static org.jshmem.Counters.Operation.FETCHING_ATOMIC_NBI;
import static org.jshmem.Counters.Operation.GET;
import static org.jshmem.Counters.Operation.GET_NBI;
import static org.jshmem.Counters.Operation.INTERNAL;
import static org.jshmem.Counters.Operation.PUT;
import static org.jshmem.Counters.Operation.PUT_SIGNAL;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Compare;
import org.jshmem.Context;
import org.jshmem.Counters;
import org.jshmem.Counters.Wait;
import org.jshmem.Monitor;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemTimeoutException;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricIntArray;
import org.jshmem.SymmetricLock;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Assertions;

class MonitorTest {
    private static final String ON = "monitoring_enable=1";

    private static List<Long> countAndBytes(Counters counters, Counters.Operation operation, int pe) {
        return List.of(counters.count(operation, pe), counters.bytes(operation, pe));
    }

    @ShmemTest(
            pes = 3,
            spml = {"shm", "tcp", "mixed"},
            settings = ON)
    void countsEachKindOfOperationExactly(Shmem shmem) {
        SymmetricLongArray longs = shmem.mallocLong(200);
        SymmetricIntArray ints = shmem.mallocInt(8);
        int next = (shmem.myPe() + 1) % 3;
        shmem.monitor().reset();

        longs.setLocal(150, longs.getLocal(151));
        ints.put(0, 1, next);
        longs.put(0, new long[100], next);
        longs.iput(100, 2, new long[3], 0, 1, 3, next);
        longs.putSignal(110, new long[5], 0, 5, longs, 120, 1, SignalOp.ADD, next);
        longs.get(0, next);
        longs.getInto(0, new long[4], next);
        longs.getIntoNbi(0, new long[7], next);
        ints.atomicInc(1, next);
        longs.atomicCompareSwap(121, 0, 1, next);
        ints.atomicFetch(1, next);
        longs.atomicFetchAddNbi(122, 1, longs, 123, next);
        shmem.quiet();

        Counters counters = shmem.monitor().counters();
        assertThat(countAndBytes(counters, PUT, next)).containsExactly(5L, 828L);
        assertThat(countAndBytes(counters, PUT_SIGNAL, next)).containsExactly(1L, 40L);
        assertThat(countAndBytes(counters, GET, next)).containsExactly(2L, 40L);
        assertThat(countAndBytes(counters, GET_NBI, next)).containsExactly(1L, 56L);
        assertThat(countAndBytes(counters, ATOMIC, next)).containsExactly(1L, 4L);
        assertThat(countAndBytes(counters, FETCHING_ATOMIC, next)).containsExactly(2L, 12L);
        assertThat(countAndBytes(counters, FETCHING_ATOMIC_NBI, next)).containsExactly(1L, 8L);
        assertThat(Stream.of(Counters.Operation.values())
                        .mapToLong(counters::count)
                        .sum())
                .isEqualTo(13);
        assertThat(counters.sizeHistogram(PUT)).hasSize(64).startsWith(0, 0, 0, 1, 3, 0, 0, 0, 0, 0, 1, 0);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> counters.count(PUT, -1))
                .withMessageContaining("pe -1");
    }

    @ShmemTest(pes = 3, settings = ON)
    void keepsCollectivesAndTheLibrarysTrafficApart(Shmem shmem) {
        SymmetricLongArray data = shmem.mallocLong(10);
        Team reversed = shmem.world().splitStrided(2, -1, 3).orElseThrow();
        SymmetricLock lock = shmem.newLock(0);
        shmem.monitor().reset();

        shmem.barrierAll();
        shmem.world().reduce(ReduceOp.SUM, data, data, 10);
        lock.lock();
        try {
            data.setLocal(9, 0);
        } finally {
            lock.unlock();
        }
        reversed.broadcast(data, data, 3, 0);

        Counters counters = shmem.monitor().counters();
        boolean root = shmem.myPe() == 2;
        assertThat(countAndBytes(counters, COLLECTIVE, (shmem.myPe() + 1) % 3))
                .containsExactly(root ? 3L : 2L, root ? 104L : 80L);
        assertThat(counters.count(COLLECTIVE, shmem.myPe())).isZero();
        assertThat(counters.collectiveCount(shmem.world())).isEqualTo(2);
        assertThat(counters.collectiveBytes(shmem.world())).isEqualTo(160);
        assertThat(counters.collectiveBytes(reversed)).isEqualTo(root ? 48 : 0);
        assertThat(counters.count(INTERNAL)).isPositive();
        assertThat(Stream.of(PUT, PUT_SIGNAL, GET, GET_NBI, ATOMIC, FETCHING_ATOMIC)
                        .map(counters::count))
                .containsOnly(0L);
        assertThat(Stream.of(Wait.BARRIER, Wait.COLLECTIVE, Wait.LOCK, Wait.WAIT_UNTIL)
                        .map(counters::waitCount))
                .containsExactly(1L, 2L, 1L, 0L);
        assertThat(counters.waitCount(Wait.QUIET) > 0)
                .isEqualTo(shmem.transport((shmem.myPe() + 1) % 3).equals("tcp"));
    }

    @ShmemTest(pes = 2, settings = ON)
    void isExactFromPlatformAndVirtualThreadsAndTheirContexts(Shmem shmem) throws InterruptedException {
        SymmetricLongArray word = shmem.mallocLong(1);
        int other = 1 - shmem.myPe();
        List<Thread> threads = IntStream.range(0, 200)
                .mapToObj(i -> (i < 4 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> {
                    try (Context context = i % 50 == 0 ? shmem.createContext() : null) {
                        SymmetricLongArray mine = context == null ? word : word.with(context);
                        for (int add = 0; add < 500; add++) {
                            mine.atomicInc(0, other);
                        }
                    }
                }))
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }
        shmem.barrierAll();

        assertThat(word.getLocal(0)).isEqualTo(100_000);
        assertThat(countAndBytes(shmem.monitor().counters(), ATOMIC, other)).containsExactly(100_000L, 800_000L);
    }

    @ShmemTest(pes = 1, spml = "shm", settings = ON)
    void timesAWaitHoweverItEnds(Shmem shmem) {
        SymmetricLongArray flag = shmem.mallocLong(1);
        Duration limit = Duration.ofMillis(30);

        flag.waitUntil(0, Compare.EQ, 0);
        Assertions.assertThrows(ShmemTimeoutException.class, () -> flag.waitUntil(0, Compare.EQ, 1, limit));

        Counters counters = shmem.monitor().counters();
        assertThat(counters.waitCount(Wait.WAIT_UNTIL)).isEqualTo(1);
        assertThat(counters.waitTime(Wait.WAIT_UNTIL)).isBetween(limit, counters.elapsed());
    }

    @ShmemTest(pes = 1, spml = "shm", settings = ON)
    void pausesResetsAndKeepsPhasesApart(Shmem shmem) {
        SymmetricLongArray word = shmem.mallocLong(1);
        Monitor monitor = shmem.monitor();
        for (String phase : List.of("a", "b", "a")) {
            monitor.beginPhase(phase);
            word.put(0, 1, 0);
        }
        monitor.pause();
        Counters paused = monitor.counters();
        word.put(0, 1, 0);
        shmem.barrierAll();

        assertThat(monitor.counters()).hasToString(paused.toString());
        assertThat(monitor.phases()).containsExactly("main", "a", "b");
        assertThat(Stream.of("main", "a", "b", "c")
                        .map(phase -> monitor.counters(phase).count(PUT)))
                .containsExactly(0L, 2L, 1L, 0L);

        monitor.reset();
        word.put(0, 1, 0);
        monitor.resume();
        word.put(0, 1, 0);

        assertThat(monitor.phases()).containsExactly("a");
        assertThat(monitor.counters().count(PUT)).isEqualTo(1);
        assertThat(paused.count(PUT)).isEqualTo(3);
    }

    @ShmemTest(pes = 1, spml = "shm")
    void doesNothingWhenOffButStillChecksArguments(Shmem shmem) {
        Monitor monitor = shmem.monitor();
        monitor.beginPhase("a");
        monitor.pause();
        monitor.resume();
        shmem.mallocLong(1).put(0, 1, 0);

        assertThat(monitor.isEnabled()).isFalse();
        assertThat(monitor.phases()).isEmpty();
        assertThat(monitor.counters().count(PUT)).isZero();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> monitor.beginPhase(" "))
                .withMessageContaining("blank");
    }
}
