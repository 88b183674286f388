package org.jshmem.tests.tasks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Task;
import org.jshmem.Tasks;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Jobs of threads, which leave their journal behind by throwing. */
@Timeout(100)
class JournalTest {
    private final Set<Long> ran = ConcurrentHashMap.newKeySet();
    private Path journal;

    @BeforeEach
    void nameTheJournal(@TempDir Path folder) {
        journal = folder.resolve("a/progress");
    }

    private Tasks tasks(Shmem shmem, long count) {
        return shmem.world().tasks(count).journal(journal);
    }

    private String name(Task task) {
        assertThat(ran.add(task.index())).as("runs once").isTrue();
        return "" + task.index();
    }

    private static String pair(String a, String b) {
        return "(" + a + " " + b + ")";
    }

    /** Runs a job whose program gets to its end, but which does not finish. */
    private static void runAndFail(int pes, Shmem.Program program) {
        assertThatThrownBy(() -> Shmem.builder().pes(pes).run(shmem -> {
                    program.run(shmem);
                    shmem.barrierAll();
                    throw new IOException("power cut");
                }))
                .hasMessageContaining("power cut");
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(journal)) {
            return all.filter(file -> file.toString().endsWith(".results")).toList();
        }
    }

    @Test
    void everyTaskRunsOnceOverRunsOnOtherPeCounts() throws IOException {
        for (boolean collects : new boolean[] {false, true}) {
            ran.clear();
            for (int pes : new int[] {3, 1, 5, 2}) {
                int limit = ran.size() + 150;
                Tasks.Function<String> untilLimit = task -> {
                    if (ran.size() >= limit) {
                        throw new IOException("enough");
                    }
                    return name(task);
                };
                assertThatThrownBy(() -> Shmem.builder().pes(pes).run(shmem -> {
                            if (collects) {
                                tasks(shmem, 777).collect(String.class, untilLimit);
                            }
                            tasks(shmem, 777).reduce(String.class, untilLimit, JournalTest::pair);
                        }))
                        .hasMessageContaining("enough");
                assertThat(files()).hasSizeLessThanOrEqualTo(collects ? 11 : pes);
            }
            Shmem.builder().pes(4).run(shmem -> {
                if (collects) {
                    assertThat(tasks(shmem, 777).collect(String.class, this::name))
                            .isEqualTo(LongStream.range(0, 777)
                                    .mapToObj(Long::toString)
                                    .toList());
                } else {
                    assertThat(tasks(shmem, 777).reduce(String.class, this::name, JournalTest::pair))
                            .isEqualTo(TasksTest.tree(0, 777));
                }
            });
            assertThat(ran).hasSize(777);
            assertThat(journal).doesNotExist();
        }
    }

    @Test
    void likeCallsHaveTheirOwnRecordsAndEachLeavesOneSmallFile() throws IOException {
        for (int pes : new int[] {3, 2}) {
            runAndFail(pes, shmem -> {
                for (long call = 1; call <= 3; call++) {
                    long value = pes == 3 ? call : -1;
                    assertThat(tasks(shmem, 5000).reduce(Long.class, _ -> value, Long::sum))
                            .isEqualTo(5000 * call);
                }
            });
            assertThat(files()).hasSize(3).allMatch(file -> file.toFile().length() < 200);
        }
    }

    @ShmemTest(pes = 1, spml = "shm")
    void aResultReachesTheDiskWhileTheNextTaskRuns(Shmem shmem) {
        tasks(shmem, 2).forEach(task -> {
            while (task.index() == 1 && files().isEmpty()) {
                Thread.sleep(10);
            }
        });
    }

    @Test
    void otherRecordsAreRefusedAndKept() throws IOException {
        runAndFail(2, shmem -> tasks(shmem, 10).collect(Long.class, Task::index));
        Shmem.builder()
                .pes(3)
                .run(shmem -> Map.<String, Runnable>of(
                                "with a count of 10, not 11",
                                        () -> tasks(shmem, 11).collect(Long.class, Task::index),
                                "with the seed 0, not 5",
                                        () -> tasks(shmem, 10).seed(5).collect(Long.class, Task::index),
                                "with another type", () -> tasks(shmem, 10).collect(Double.class, _ -> 1.0),
                                "by collect, not by reduce",
                                        () -> tasks(shmem, 10).reduce(Long.class, Task::index, Long::sum))
                        .forEach((words, call) -> assertThatThrownBy(call::run)
                                .isInstanceOf(ShmemException.class)
                                .hasMessageContainingAll(journal.toString(), words, "delete the folder")));

        Path stranger = Files.writeString(journal.resolve("notes.txt"), "mine");
        Shmem.builder()
                .pes(1)
                .run(shmem -> assertThat(tasks(shmem, 10).collect(Long.class, _ -> -1L))
                        .doesNotContain(-1L));
        assertThat(journal.toFile().listFiles()).containsExactly(stranger.toFile());
    }

    @Test
    void damageLosesOnlyTheRecordsThatItTouches() throws IOException {
        // Each result is large enough to be a record of its own.
        Shmem.Program program = shmem -> assertThat(tasks(shmem, 10)
                        .collect(String.class, task -> name(task).repeat(20_000)))
                .isEqualTo(LongStream.range(0, 10)
                        .mapToObj(i -> ("" + i).repeat(20_000))
                        .toList());
        Map<UnaryOperator<byte[]>, List<Long>> damages = Map.of(
                bytes -> flip(bytes, 20), List.of(),
                bytes -> flip(bytes, 85), List.of(0L),
                bytes -> flip(bytes, 70_000), List.of(3L),
                bytes -> Arrays.copyOf(bytes, 170_000), List.of(8L, 9L),
                bytes -> Arrays.copyOfRange(bytes, 30_000, bytes.length + 99), List.of(0L, 1L),
                _ -> new byte[0], LongStream.range(0, 10).boxed().toList());
        for (Map.Entry<UnaryOperator<byte[]>, List<Long>> damage : damages.entrySet()) {
            ran.clear();
            runAndFail(1, program);
            Path file = files().getFirst();
            Files.write(file, damage.getKey().apply(Files.readAllBytes(file)));
            ran.clear();
            Shmem.builder().pes(2).run(program);
            assertThat(ran).containsExactlyInAnyOrderElementsOf(damage.getValue());
        }
    }

    private static byte[] flip(byte[] bytes, int at) {
        bytes[at] ^= 1;
        return bytes;
    }

    @ShmemTest(pes = 2)
    void aTaskWithAJournalMayReadButNotWrite(Shmem shmem) throws Exception {
        SymmetricLongArray longs = shmem.mallocLong(4);
        SymmetricDoubleArray doubles = shmem.world().mallocDouble(1);
        try (ForkJoinPool pool = new ForkJoinPool(1)) {
            pool.submit(() -> {}).get();
            List<Tasks.Action> writes = List.of(
                    _ -> longs.put(0, 1, 0),
                    _ -> longs.slice(1, 2).put(0, new long[] {1}, 0, 1, 1),
                    _ -> longs.put(0, MemorySegment.ofArray(new long[] {1}), 0),
                    _ -> longs.putSignal(0, new long[0], 0, 0, longs, 3, 1, SignalOp.ADD, 0),
                    _ -> longs.atomicFetchInc(0, 1),
                    _ -> longs.atomicCompareSwap(0, 0, 1, 0),
                    _ -> longs.atomicAddIndexed(new long[1], 0, new long[] {1}, 0, 1, 0),
                    _ -> doubles.atomicAdd(0, 1, 0),
                    _ -> pool.submit(() -> longs.put(0, 1, 0)).get(),
                    _ -> {
                        FutureTask<Boolean> put = new FutureTask<>(() -> longs.put(0, 1, 0), true);
                        new Thread(put).start();
                        put.get();
                    });
            for (Tasks.Action write : writes) {
                assertThatThrownBy(() -> tasks(shmem, 2).forEach(write))
                        .hasMessageContaining("a task with a journal may not put or update");
            }
        }
        longs.put(2, 7, shmem.myPe());
        assertThat(tasks(shmem, 4)
                        .collect(Long.class, task -> longs.get(task.index(), 0) + longs.atomicFetch(task.index(), 1)))
                .containsExactly(0L, 0L, 14L, 0L);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void onlyATaskWithoutAJournalMaySend(Shmem shmem) {
        Mailbox<Long> mailbox = shmem.world().newMailbox(Long.class);
        mailbox.onMessage((message, _) -> assertThat(ran.add(message)).isTrue());
        shmem.world().tasks(10).forEach(task -> mailbox.send(task.index(), 0));
        // This leaves a batch open, as a send's quickest path needs.
        mailbox.send(10L + shmem.myPe(), 0);
        assertThatThrownBy(() -> tasks(shmem, 2).forEach(_ -> mailbox.send(-1L, 0)))
                .hasMessageContaining("a task with a journal may not send");
        mailbox.send(12L + shmem.myPe(), 0);
        mailbox.drain();
        assertThat(ran).hasSize(14).doesNotContain(-1L);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aFolderServesOneTeam(Shmem shmem) throws IOException {
        tasks(shmem, 3).forEach(_ -> {});
        Team part = shmem.world().split(shmem.myPe() % 2, 0);
        assertThatThrownBy(() -> part.tasks(3).journal(journal).forEach(_ -> {}))
                .hasMessageContaining("a folder of its own");
        Path file = files().getFirst();
        assertThatThrownBy(() -> shmem.world().tasks(3).journal(file).forEach(_ -> {}))
                .hasMessageContaining("is a file, and a journal is a folder");
    }
}
