package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.LongStream;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Context;
import org.jshmem.ExactSum;
import org.jshmem.RandomStreams;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Tasks;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;

/** The PEs are threads, and share this object's fields. */
class TasksTest {
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicIntegerArray runs = new AtomicIntegerArray(300 * 300);
    private final CountDownLatch allButOne = new CountDownLatch(499);
    private final CountDownLatch three = new CountDownLatch(3);

    /** The tree of a reduction, written out: the lower half is the largest power of two below the count. */
    static String tree(long from, long to) {
        long half = Long.highestOneBit(to - from - 1);
        return to - from == 1 ? "" + from : "(" + tree(from, from + half) + " " + tree(from + half, to) + ")";
    }

    @ShmemTest(
            pes = {1, 2, 5, 18},
            spml = {"shm", "mixed"})
    void theTreeDependsOnlyOnTheCount(Shmem shmem) {
        for (int count : new int[] {1, 2, 3, 7, 8, 33, 1000}) {
            assertThat(shmem.world()
                            .tasks(count)
                            .reduce(String.class, task -> "" + task.index(), (a, b) -> "(" + a + " " + b + ")"))
                    .isEqualTo(tree(0, count));
        }
        Tasks none = shmem.world().tasks(0);
        assertThat(none.reduce(Long.class, _ -> 1L, Long::sum)).isNull();
        assertThat(none.collect(Long.class, _ -> 1L)).isEmpty();
    }

    /** Each copy differs from the last, as a vector that normalises itself may. */
    private record Generation(long copies) {
        Generation {
            copies++;
        }
    }

    @ShmemTest(
            pes = {1, 5},
            spml = "shm")
    void aValueIsCopiedOnceWhetherOrNotItTravels(Shmem shmem) {
        Generation root = shmem.world()
                .tasks(100)
                .reduce(Generation.class, _ -> new Generation(0), (a, b) -> new Generation(a.copies + b.copies));
        assertThat(root.copies).isEqualTo(2 * (100 + 99));
    }

    @ShmemTest(pes = 5)
    void everyTaskRunsOnceHoweverThePesRace(Shmem shmem) {
        for (int round = 0; round < 300; round += 7) {
            int first = 300 * round;
            shmem.world().tasks(round).forEach(task -> {
                runs.incrementAndGet(first + (int) task.index());
                if (task.random().nextInt(4) == 0) {
                    Thread.yield();
                }
            });
            for (int i = 0; i < round; i++) {
                assertThat(runs.get(first + i)).isOne();
            }
        }
    }

    @ShmemTest(pes = {2, 7})
    void aLongTaskHoldsNoOtherBack(Shmem shmem) {
        shmem.world().tasks(500).forEach(task -> {
            if (task.index() == 0) {
                allButOne.await();
            }
            allButOne.countDown();
        });
    }

    /** Those tasks start on one or two PEs, and end only once every PE runs one. */
    @ShmemTest(pes = 21, spml = "mixed")
    void everyFreePeFindsAWaitingTask(Shmem shmem) {
        for (int round = 1; round <= 4; round++) {
            int all = 21 * round;
            long first = 100L * round;
            shmem.world().tasks(500).forEach(task -> {
                if (task.index() >= first && task.index() < first + 21) {
                    for (started.incrementAndGet(); started.get() < all; ) {
                        Thread.sleep(1);
                    }
                }
            });
        }
    }

    @ShmemTest(pes = 3)
    void collectGivesEachTasksOwnRandomNumbersInOrder(Shmem shmem) {
        List<long[]> drawn = shmem.world().tasks(5000).seed(9).collect(long[].class, task ->
                new long[] {task.random().nextLong(), task.random().nextLong()});
        assertThat(drawn).hasSize(5000);
        for (int i = 0; i < drawn.size(); i++) {
            assertThat(drawn.get(i))
                    .isEqualTo(RandomStreams.of(9).stream(i).longs(2).toArray());
        }
        assertThat(shmem.world().tasks(3).collect(String.class, task -> task.index() == 1 ? null : "x"))
                .containsExactly("x", null, "x");
    }

    @ShmemTest(pes = 2, spml = "shm")
    void collectedResultsMayNeedSeveralRounds(Shmem shmem) {
        assertThat(shmem.world().tasks(7).collect(byte[].class, task -> new byte[(3 << 20) + (int) task.index()]))
                .map(bytes -> bytes.length - (3 << 20))
                .containsExactly(0, 1, 2, 3, 4, 5, 6);
    }

    @ShmemTest(pes = {1, 3})
    void aTaskMayReuseItsResultAndTheOperatorMayChangeItsArguments(Shmem shmem) {
        ExactSum reused = new ExactSum();
        ExactSum total = shmem.world()
                .tasks(1001)
                .reduce(
                        ExactSum.class,
                        task -> {
                            reused.clear();
                            reused.add(task.index() == 1000 ? 0.25 : task.index() % 2 == 0 ? 1e300 : -1e300);
                            return reused;
                        },
                        (a, b) -> {
                            a.add(b);
                            return a;
                        });
        assertThat(total.value()).isEqualTo(0.25);
    }

    @ShmemTest(pes = 3)
    void putsAreCompleteOnEveryContextAndSubteamsRunAtOnce(Shmem shmem) {
        SymmetricLongArray cells = shmem.mallocLong(300);
        try (Context context = shmem.createContext()) {
            SymmetricLongArray inContext = cells.with(context);
            shmem.world()
                    .tasks(900)
                    .forEach(task -> (task.index() % 2 == 0 ? cells : inContext)
                            .put(task.index() / 3, task.index(), (int) (task.index() % 3)));
            for (int i = 0; i < 300; i++) {
                assertThat(cells.getLocal(i)).isEqualTo(3L * i + shmem.myPe());
            }
            // Puts arrive by themselves in the end, but the result of a non-blocking call may need the quiet.
            long[] read = new long[300];
            shmem.world().tasks(300).forEach(task -> {
                int i = (int) task.index();
                (i % 2 == 0 ? cells : inContext).atomicFetchNbi(i, read, i, 1);
            });
            assertThat(shmem.world().reduce(ReduceOp.SUM, LongStream.of(read).sum()))
                    .isEqualTo(3L * 299 * 150 + 300);
        }
        Team part = shmem.world().split(shmem.myPe() % 2, -shmem.myPe());
        assertThat(part.tasks(100L * part.nPes()).reduce(Long.class, _ -> 1L, Long::sum))
                .isEqualTo(100L * part.nPes());
    }

    @ShmemTest(pes = 3)
    void allPesThrowWithTheLowestTaskThatThrewAndNoNewOneStarts(Shmem shmem) {
        assertThatThrownBy(() -> shmem.world().tasks(3000).forEach(task -> {
                    started.incrementAndGet();
                    three.countDown();
                    three.await();
                    if (task.index() > 0) {
                        throw task.index() == 1000 ? new IOException("no input") : new StackOverflowError();
                    }
                    Thread.sleep(200);
                }))
                .isExactlyInstanceOf(ShmemException.class)
                .hasMessageContainingAll(
                        "task 1000 threw on PE 1", "IOException: no input", "at org.jshmem.tests.tasks.TasksTest");
        assertThat(started.get()).isBetween(3, 50);
        assertThat(shmem.world().tasks(10).reduce(Long.class, _ -> 1L, Long::sum))
                .isEqualTo(10);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void anOperatorsFailureReachesAllWhereverItHappens(Shmem shmem) {
        for (long fatal : new long[] {2, 64, 100}) {
            assertThatThrownBy(() ->
                            shmem.world().tasks(100).reduce(Long.class, _ -> 1L, (a, b) -> a + b + 0 / (a + b - fatal)))
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContainingAll("cannot combine the tasks' results", "ArithmeticException");
        }
    }

    @ShmemTest(
            pes = {1, 2},
            spml = "shm")
    void aTaskMakesNoCollectiveCall(Shmem shmem) {
        Team other = shmem.world().split(shmem.myPe(), 0);
        List<Tasks.Action> calls = List.of(
                _ -> shmem.barrierAll(),
                _ -> shmem.mallocLong(1),
                _ -> other.reduce(ReduceOp.SUM, 1),
                _ -> other.barrierAsync().join(),
                _ -> other.tasks(1).forEach(_ -> {}),
                _ -> other.destroy(),
                _ -> shmem.finish());
        for (Tasks.Action call : calls) {
            assertThatThrownBy(() -> shmem.world().tasks(4).forEach(call))
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContaining("IllegalStateException: a task may not make a collective call");
        }
        assertThatThrownBy(() ->
                        shmem.world().tasks(2).reduce(Long.class, _ -> 1L, (a, _) -> other.reduce(ReduceOp.SUM, a)))
                .hasMessageContaining("may not make a collective call");
        other.destroy();
    }

    @ShmemTest(pes = 3)
    void anInterruptWithinTheCallStrandsNobody(Shmem shmem) {
        List<Long> indices = shmem.world().tasks(200).collect(Long.class, task -> {
            Thread.currentThread().interrupt();
            return task.index();
        });
        var _ = Thread.interrupted();
        assertThat(indices).isEqualTo(LongStream.range(0, 200).boxed().toList());
    }

    @ShmemTest(pes = 2, spml = "shm")
    void badArgumentsAreRefused(Shmem shmem) {
        Team world = shmem.world();
        assertThatThrownBy(() -> world.tasks(-1)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> world.tasks(1L << 31).collect(Long.class, _ -> 1L))
                .hasMessageContaining("Use reduce");
        assertThatThrownBy(() -> world.tasks(1).collect(Object.class, _ -> 1L))
                .hasMessageContaining("not a value type");
        assertThatThrownBy(() -> world.tasks(5).seed(shmem.myPe()).forEach(_ -> started.incrementAndGet()))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll("tasks(5).seed(0).forEach", "tasks(5).seed(1).forEach");
        assertThat(started).hasValue(0);
        assertThatThrownBy(() -> world.tasks(Long.MAX_VALUE).forEach(_ -> {
                    throw new IOException();
                }))
                .hasMessageContaining("IOException");
    }
}
