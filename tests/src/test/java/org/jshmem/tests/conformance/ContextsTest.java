package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.jshmem.tests.conformance.Pes.next;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Compare;
import org.jshmem.Context;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

class ContextsTest {
    @Everywhere
    void theDefaultContextIsTheOneThatShmemQuiets(Shmem shmem) {
        Context context = shmem.defaultContext();
        assertThat(context.team()).isSameAs(shmem.world());
        assertThatIllegalStateException().isThrownBy(context::close).withMessageContaining("default context");
        SymmetricLongArray array = shmem.mallocLong(1);
        try (Context other = shmem.createContext()) {
            array.with(other).with(context).put(0, 5, next(shmem));
            shmem.barrierAll();
            assertThat(array.getLocal(0)).isEqualTo(5);
        }
        long[] result = {0};
        array.getIntoNbi(0, result, next(shmem));
        context.quiet();
        assertThat(result).containsExactly(5);
    }

    @Everywhere
    void aQuietOfSeveralPesCompletesEach(Shmem shmem) {
        int n = shmem.nPes();
        int[] all = IntStream.range(0, n).toArray();
        SymmetricLongArray array = shmem.mallocLong(1);
        array.setLocal(0, 10L + shmem.myPe());
        Team reversed = shmem.world().splitStrided(n - 1, -1, n).orElseThrow();
        shmem.syncAll();
        long[] results = new long[n];
        IntStream.of(all).forEach(pe -> array.getIntoNbi(0, results, pe, 1, pe));
        shmem.peQuiet();
        shmem.peQuiet(all);
        assertThat(results).isEqualTo(IntStream.of(all).mapToLong(pe -> 10 + pe).toArray());
        Context context = reversed.createContext();
        array.with(context).getIntoNbi(0, results, 0, 1, 0);
        array.with(context).getIntoNbi(0, results, n - 1, 1, n - 1);
        context.peQuiet(n - 1, 0, 0);
        assertThat(results).startsWith(9 + n).endsWith(10);
        reversed.destroy();
    }

    @Everywhere
    void contextsMayStayOpenThroughABarrierAndToTheEnd(Shmem shmem) {
        SymmetricLongArray counter = shmem.mallocLong(1);
        int count = shmem.nPes() <= 2 ? 32 : 3;
        List<Context> contexts =
                Stream.generate(shmem::createContext).limit(count).toList();
        contexts.forEach(context -> counter.with(context).atomicInc(0, next(shmem)));
        contexts.forEach(Context::quiet);
        shmem.syncAll();
        assertThat(counter.getLocal(0)).isEqualTo(count);
        shmem.barrierAll();
        counter.with(contexts.getFirst()).atomicInc(0, next(shmem));
    }

    @Everywhere
    void aTeamsContextUsesItsNumbersAndClosingItQuiets(Shmem shmem) {
        int n = shmem.nPes();
        SymmetricLongArray array = shmem.mallocLong(3);
        Team reversed = shmem.world().splitStrided(n - 1, -1, n).orElseThrow();
        try (Context world = shmem.createContext();
                Context context = reversed.createContext()) {
            assertThat(world.team()).isSameAs(shmem.world());
            assertThat(context.team()).isSameAs(reversed);
            assertThat(array.with(context).segment(reversed.myPe())).isPresent();
            array.with(context).put(0, shmem.myPe(), shmem.myPe());
            context.peQuiet(shmem.myPe());
            assertThat(array.get(0, n - 1 - shmem.myPe())).isEqualTo(shmem.myPe());
            array.with(context).put(1, shmem.myPe(), shmem.myPe());
        }
        array.with(reversed.createContext()).put(2, shmem.myPe(), shmem.myPe());
        reversed.destroy();
        shmem.syncAll();
        assertThat(new Typed(TestedType.LONG, array).local()).containsOnly(n - 1 - shmem.myPe());
    }

    @Everywhere
    void platformAndVirtualThreadsWorkOnTheirOwnAndOnSharedContexts(Shmem shmem) throws Exception {
        SymmetricLongArray array = shmem.mallocLong(5);
        Pes.inThreads(4, thread -> {
            try (Context context = shmem.createContext()) {
                SymmetricLongArray own = thread < 2 ? array.with(context) : array;
                for (int i = 0; i < 20; i++) {
                    assertThat(own.atomicFetchInc(thread, next(shmem))).isEqualTo(i);
                    array.atomicInc(4, next(shmem));
                }
            }
        });
        shmem.barrierAll();
        assertThat(new Typed(TestedType.LONG, array).local()).containsExactly(20, 20, 20, 20, 80);
    }

    @ShmemTest(pes = 2)
    void moreWaitingVirtualThreadsThanCarriersAllWake(Shmem shmem) throws Exception {
        int count = 300;
        SymmetricLongArray flags = shmem.mallocLong(count + 1);
        CountDownLatch waiting = new CountDownLatch(count);
        List<Thread> threads = IntStream.range(0, count)
                .mapToObj(i -> Thread.startVirtualThread(() -> {
                    waiting.countDown();
                    flags.atomicAdd(count, flags.waitUntil(i, Compare.NE, 0), next(shmem));
                }))
                .toList();
        waiting.await();
        IntStream.range(0, count).forEach(i -> flags.put(i, 2, next(shmem)));
        for (Thread thread : threads) {
            thread.join();
        }
        shmem.barrierAll();
        assertThat(flags.getLocal(count)).isEqualTo(2L * count);
    }

    @ShmemTest(pes = 2)
    void virtualThreadsThatLoopOnTestsLeaveACarrierToOthers(Shmem shmem) throws Exception {
        SymmetricLongArray flag = shmem.mallocLong(1);
        List<Thread> threads = IntStream.range(0, 4 * Runtime.getRuntime().availableProcessors())
                .mapToObj(_ -> Thread.startVirtualThread(() -> {
                    while (!flag.test(0, Compare.NE, 0)) {
                        Thread.onSpinWait();
                    }
                }))
                .toList();
        Thread.startVirtualThread(() -> flag.put(0, 7, next(shmem))).join();
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(flag.getLocal(0)).isEqualTo(7);
    }

    @ShmemTest(pes = 2, spml = "tcp", settings = "spml_tcp_max_contexts=2")
    void contextsBeyondTheLimitOfConnectionsStillWork(Shmem shmem) throws Exception {
        SymmetricLongArray array = shmem.mallocLong(8);
        Pes.inThreads(8, thread -> {
            try (Context context = shmem.createContext()) {
                for (int i = 1; i <= 50; i++) {
                    array.with(context).put(thread, i, next(shmem));
                    context.quiet();
                    assertThat(array.get(thread, next(shmem))).isEqualTo(i);
                }
            }
        });
    }

    @ShmemTest(pes = 2)
    void aTargetThatMakesNoCallStillServes(Shmem shmem) throws InterruptedException {
        SymmetricLongArray array = shmem.mallocLong(2);
        for (int round = 1; round <= 2; round++) {
            if (shmem.myPe() == 0) {
                array.put(0, round, 1);
                shmem.quiet();
                assertThat(array.get(0, 1)).isEqualTo(round);
                assertThat(array.atomicFetchInc(1, 1)).isEqualTo(round - 1);
            }
            // First the target sleeps, and then it computes.
            while (shmem.myPe() == 1 && array.getLocal(1) < round) {
                if (round == 1) {
                    Thread.sleep(20);
                }
            }
        }
    }
}
