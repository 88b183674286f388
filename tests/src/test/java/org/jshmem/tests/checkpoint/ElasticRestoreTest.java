package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.data.DoubleGrid;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checkpoints that are restored on another PE count. */
class ElasticRestoreTest {
    @TempDir
    Path folder;

    /** With the first size there are more PEs than elements, and with the second each file has several blocks. */
    @ParameterizedTest
    @CsvSource({"1, shm", "601, shm", "601, tcp"})
    void everyKindOfEntryGoesFromCountToCount(int size, String transport) {
        long step = 0;
        for (int pes : new int[] {3, 3, 1, 7, 4, 2}) {
            long saved = step++;
            Shmem.builder().pes(pes).set("spml", transport).run(shmem -> {
                ElasticState state = new ElasticState(shmem, folder, size).fill(99);
                assertThat(state.restoreAndCheck()).isEqualTo(saved);
                state.save(saved + 1);
            });
        }
        assertThat(folder.toFile().list()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"4, 5", "1, 8", "6, 1"})
    void aGridKeepsEveryBitAndTheNewGridItsBoundary(int saving, int restoring) {
        Shmem.builder().pes(saving).run(shmem -> {
            DoubleGrid grid = DoubleGrid.builder(shmem, 37, 41, 67)
                    .halo(2)
                    .periodic(true, false, true)
                    .build();
            grid.fill((i, j, k) -> Double.longBitsToDouble(bits(i, j, k)));
            shmem.checkpoint(folder).add("u", grid).save(1);
        });
        Shmem.builder().pes(restoring).run(shmem -> {
            DoubleGrid grid = DoubleGrid.builder(shmem, 37, 41, 67).build();
            grid.fillBoundary((_, _, _) -> 5);
            DoubleGrid expected = grid.like();
            expected.fillBoundary((_, _, _) -> 5);
            expected.fill((i, j, k) -> Double.longBitsToDouble(bits(i, j, k)));
            shmem.checkpoint(folder).add("u", grid).restore();
            assertThat(MemorySegment.ofArray(grid.values()).mismatch(MemorySegment.ofArray(expected.values())))
                    .isEqualTo(-1);
        });
    }

    /** Rows become columns, which a file of whole rows would make every PE read in full. */
    @Test
    void aProgramsOwnTypeIsDealtOutAnewAndEachPeReadsAboutItsShare() {
        int side = 4000;
        Shmem.builder().pes(2).run(shmem -> {
            ShortBox rows = new ShortBox(
                    side, new long[] {shmem.myPe() * side / 2, 0}, new long[] {(shmem.myPe() + 1) * side / 2, side});
            shmem.checkpoint(folder).add("own", rows).save(1);
        });
        Shmem.builder().pes(5).run(shmem -> {
            ShortBox columns = new ShortBox(
                    side, new long[] {0, shmem.myPe() * side / 5}, new long[] {side, (shmem.myPe() + 1) * side / 5});
            Checkpoint checkpoint = shmem.checkpoint(folder).add("own", columns);
            checkpoint.restore();
            long share = (long) side * side / 5;
            assertThat(columns.restored).isEqualTo(share);
            // The first restore also read classes. Each reads its data twice: to check it, and to load it.
            long before = bytesReadByThisThread();
            checkpoint.restore();
            assertThat(bytesReadByThisThread() - before).isBetween(2 * share * Short.BYTES, 4 * share * Short.BYTES);
        });
    }

    @Test
    void aLongListFromOnePeIsReadByAllAndKeepsItsOrder() {
        List<long[]> all = LongStream.range(0, 3000)
                .mapToObj(i -> LongStream.range(i, i + (i == 5 ? 100_000 : 600)).toArray())
                .toList();
        Shmem.run(shmem -> shmem.checkpoint(folder)
                .addList("rows", long[].class, all, _ -> 0)
                .save(1));
        Shmem.builder().pes(3).run(shmem -> {
            List<long[]> own = new ArrayList<>();
            Checkpoint checkpoint =
                    shmem.checkpoint(folder).addList("rows", long[].class, own, row -> (int) row[0] % 3);
            checkpoint.restore();
            long before = bytesReadByThisThread();
            checkpoint.restore();
            assertThat(bytesReadByThisThread() - before).isBetween(9_000_000L, 12_000_000L);
            assertThat(own).hasSize(1000);
            for (int i = 0; i < own.size(); i++) {
                assertThat(own.get(i)).isEqualTo(all.get(3 * i + shmem.myPe()));
            }
        });
    }

    @Tag("slow")
    @Test
    void anyOneChangedByteIsRefusedBeforeAnythingChanges() throws IOException {
        Shmem.builder().pes(3).run(shmem -> new ElasticState(shmem, folder, 1).save(1));
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(file -> file.toString().endsWith(".data")).toList();
        }
        assertThat(files).hasSize(3);
        Shmem.builder().pes(2).run(shmem -> {
            ElasticState state = new ElasticState(shmem, folder, 1);
            for (Path file : files) {
                byte[] good = Files.readAllBytes(file);
                shmem.barrierAll();
                for (int i = 0; i <= good.length; i++) {
                    if (shmem.myPe() == 0) {
                        byte[] bad = Arrays.copyOf(good, Math.max(good.length, i + 1));
                        bad[i] ^= 0x40;
                        Files.write(file, bad);
                    }
                    state.expectRefusal(file + " is damaged");
                }
                if (shmem.myPe() == 0) {
                    Files.write(file, good);
                }
            }
            assertThat(state.restoreAndCheck()).isEqualTo(1);
        });
    }

    @ShmemTest(pes = 2, spml = "shm")
    void anotherShapeKindOrTypeIsRefusedWithTheDifference(Shmem shmem) {
        record Before(long id, float mass) {}
        record Renamed(long id, float mass) {}
        record Wider(long id, double mass) {}
        record Longer(long id, float mass, int charge) {}
        Path grids = folder.resolve("grids");
        new ElasticState(shmem, grids, 2).save(1);
        new ElasticState(shmem, grids, 3)
                .expectRefusal("'array' was saved as distributed long[4], but is now distributed long[9]");

        shmem.checkpoint(folder)
                .addList("p", Before.class, List.of(new Before(1, 2)), _ -> 0)
                .save(1);
        assertThatThrownBy(shmem.checkpoint(folder).addList("p", Wider.class, new ArrayList<>(), _ -> 0)::restore)
                .hasMessageContaining(
                        "list 'p' was saved with another type: Wider.mass is double here, but float in the checkpoint");
        assertThatThrownBy(shmem.checkpoint(folder).addList("p", Longer.class, new ArrayList<>(), _ -> 0)::restore)
                .hasMessageContaining("[id, mass, charge] here, but [id, mass]");
        assertThatThrownBy(shmem.checkpoint(folder).addReplicated("p", new long[1])::restore)
                .hasMessageContaining("saved as a list, but is now replicated long[1]");
        assertThatThrownBy(shmem.checkpoint(folder).addList("p", Before.class, List.of(), _ -> 0)::restore)
                .hasMessageContaining("list 'p' cannot be changed");
        List<Renamed> same = new ArrayList<>();
        shmem.checkpoint(folder).addList("p", Renamed.class, same, _ -> 1).restore();
        assertThat(same).isEqualTo(Collections.nCopies(2 * shmem.myPe(), new Renamed(1, 2)));
    }

    @ShmemTest(pes = 3, spml = "shm")
    void whatGoesWrongOnOnePeIsThrownOnAllAndLosesNothing(Shmem shmem) {
        List<Integer> items = new ArrayList<>(List.of(shmem.myPe()));
        shmem.checkpoint(folder).addList("n", Integer.class, items, n -> n).save(1);

        double[] zero = {shmem.myPe() == 2 ? -0.0 : 0.0};
        expectRefusal(
                () -> shmem.checkpoint(folder).addReplicated("r", zero).save(2), "PE 2", "'r' differs from PE 0's");
        long[] all = {4, 4};
        expectRefusal(() -> saveBox(shmem, new long[2], all), "overlaps PE 1's");
        expectRefusal(
                () -> saveBox(shmem, new long[] {shmem.myPe(), 0}, new long[] {shmem.myPe() + 1, 4}),
                "cover 12 of its 16");
        expectRefusal(
                () -> saveBox(shmem, new long[2], new long[] {shmem.myPe() * 3L, 1}),
                "PE 2",
                "within the shape [4, 4]");
        expectRefusal(
                shmem.checkpoint(folder).addList("n", Integer.class, items, n -> n + 1)::restore, "PE 2", "gave 3");
        expectRefusal(
                shmem.checkpoint(folder).addList("n", Integer.class, items, n -> 1 / (n - 1) * 0)::restore,
                "PE 1",
                "/ by zero");

        assertThatThrownBy(shmem.checkpoint(folder).addList("n", Integer.class, items, _ -> -1)::restore)
                .hasMessageNotContaining("only part");

        assertThat(items).containsExactly(shmem.myPe());
        assertThat(folder.toFile().list()).hasSize(3);
        assertThat(shmem.checkpoint(folder)
                        .addList("n", Integer.class, items, n -> 2 - n)
                        .restore())
                .hasValue(1);
        assertThat(items).containsExactly(2 - shmem.myPe());
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aRestoreRefusesBoxesThatDoNotFitTogetherButNotEmptyOnes(Shmem shmem) {
        long me = shmem.myPe();
        saveBox(shmem, new long[] {4 * me, 0}, new long[] {me == 0 ? 4 : 4 * me, 4});
        ShortBox gap = new ShortBox(4, new long[] {me, 0}, new long[] {me + 1, 4});
        ShortBox overlap = new ShortBox(4, new long[] {me, 0}, new long[] {me + 2, 4});
        expectRefusal(shmem.checkpoint(folder).add("own", gap)::restore, "cover 12 of its 16");
        expectRefusal(shmem.checkpoint(folder).add("own", overlap)::restore, "overlaps");
        assertThat(gap.restored + overlap.restored).isZero();
        ShortBox last = new ShortBox(4, new long[] {me == 2 ? 0 : 9, 0}, new long[] {me == 2 ? 4 : 9, 4});
        shmem.checkpoint(folder).add("own", last).restore();
        assertThat(last.restored).isEqualTo(me == 2 ? 16 : 0);
    }

    private void saveBox(Shmem shmem, long[] start, long[] end) {
        shmem.checkpoint(folder).add("own", new ShortBox(4, start, end)).save(2);
    }

    private static void expectRefusal(Runnable call, String... words) {
        assertThatThrownBy(call::run).isExactlyInstanceOf(ShmemException.class).hasMessageContainingAll(words);
    }

    private static long bytesReadByThisThread() throws IOException {
        return Long.parseLong(
                Files.readAllLines(Path.of("/proc/thread-self/io")).getFirst().split(" ")[1]);
    }

    /** A NaN of any sign and payload, or a number. */
    private static long bits(int i, int j, int k) {
        return new SplittableRandom((i * 100L + j) * 100 + k).nextLong() | (k % 5 == 0 ? 0x7FF8L << 48 : 0);
    }

    /** A box of a square whose elements follow from their coordinates. It checks what is restored. */
    private static final class ShortBox implements Checkpoint.Distributed {
        private final long side;
        private final long[] start;
        private final long[] end;
        private long restored;

        ShortBox(long side, long[] start, long[] end) {
            this.side = side;
            this.start = start;
            this.end = end;
        }

        @Override
        public Class<?> elementType() {
            return short.class;
        }

        @Override
        public long[] shape() {
            return new long[] {side, side};
        }

        @Override
        public long[] boxStart() {
            return start;
        }

        @Override
        public long[] boxEnd() {
            return end;
        }

        @Override
        public void copyRunTo(long[] first, MemorySegment dest) {
            for (int i = 0; i < dest.byteSize() / Short.BYTES; i++) {
                dest.setAtIndex(ValueLayout.JAVA_SHORT, i, (short) (first[0] * 7 + first[1] + i));
            }
        }

        @Override
        public void copyRunFrom(long[] first, MemorySegment source) {
            for (int i = 0; i < source.byteSize() / Short.BYTES; i++) {
                boolean inside = first[1] + i >= start[1] && first[1] + i < end[1];
                boolean right = source.getAtIndex(ValueLayout.JAVA_SHORT, i) == (short) (first[0] * 7 + first[1] + i);
                restored += inside && right ? 1 : -1;
            }
        }
    }
}
