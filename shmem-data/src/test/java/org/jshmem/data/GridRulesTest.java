package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

/** What a grid does about mistakes that would otherwise give wrong numbers, and its smaller calls. */
class GridRulesTest {
    private static final Stencil CENTRE = Stencil.of(new double[][] {{1}});

    @ShmemTest(pes = 1)
    void aSecondThreadCannotLoopOverAGridThatIsInALoop(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 1, 2).build();
        u.points().forEach(p -> {
            assertThatThrownBy(() -> CompletableFuture.runAsync(
                                    () -> u.points().forEach(q -> u.set(q, -1)), task -> new Thread(task).start())
                            .join())
                    .hasMessageContaining("another thread is running a loop over");
            u.set(p, 1);
        });
        assertThat(u.sum()).isEqualTo(2);
    }

    @ShmemTest(
            pes = {1, 3},
            spml = "shm")
    void aStaleCopyInTheHaloCannotBeRead(Shmem shmem, @TempDir Path folder) {
        DoubleGrid u = DoubleGrid.builder(shmem, 30, 4).periodic(true, false).build();
        DoubleGrid v = u.like();
        Path file = folder.resolve("u.npy");
        u.writeNpy(file);
        Checkpoint checkpoint = shmem.checkpoint(folder.resolve("state")).add("u", u);
        checkpoint.save(0);
        int above = u.start(0) - 1;
        assertEquals(0, u.getLocal(above, 0));
        List<Runnable> changes = List.of(
                () -> u.fill((i, _) -> i),
                () -> u.scale(2),
                () -> u.addScalar(1),
                () -> u.axpy(1, v),
                () -> u.copyFrom(v),
                () -> u.combine(v, Math::max),
                () -> u.swapWith(v),
                () -> v.swapWith(u),
                () -> v.apply(CENTRE, u),
                () -> v.applyAdd(CENTRE, u),
                () -> u.readNpy(file),
                () -> assertThat(checkpoint.restore()).hasValue(0));
        for (Runnable change : changes) {
            change.run();
            assertThatIllegalStateException()
                    .isThrownBy(() -> u.getLocal(above, 0))
                    .withMessageContaining("exchangeHalos()");
            assertEquals(0, u.getLocal(u.start(0), -1));
            u.setLocal(above, 0, 7);
            u.scale(1);
            assertEquals(7, u.getLocal(above, 0));
            u.exchangeHalos();
            assertThat(u.getLocal(above, 0)).isNotEqualTo(7);
        }
        u.setWall(1, Wall.MIRROR);
        assertThatIllegalStateException().isThrownBy(() -> u.getLocal(u.start(0), -1));
        u.values()[u.index(above, 1)] = 5;
        assertEquals(5, u.getLocal(above, 1));
    }

    @ShmemTest(
            pes = {1, 4},
            spml = "shm")
    void aFillThatReadsItsOwnGridSeesTheOldValues(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 12, 10, 40)
                .halo(2)
                .periodic(true, true, true)
                .build();
        DoubleGrid expected = u.like();
        DoubleGrid.Function3d old =
                (i, j, k) -> Math.floorMod(i, 12) * 10_000 + Math.floorMod(j, 10) * 100 + Math.floorMod(k, 40);
        u.fill(old);
        u.exchangeHalos();
        u.fill((i, j, k) -> i == 0 ? 0 : u.getLocal(i - 2, j - 2, k - 2) + 3 * u.getLocal(i + 1, j, k));
        expected.fill((i, j, k) -> i == 0 ? 0 : old.at(i - 2, j - 2, k - 2) + 3 * old.at(i + 1, j, k));
        expected.axpy(-1, u);
        assertEquals(0, expected.dot(expected));
        assertThatIllegalStateException()
                .isThrownBy(() -> u.fill((_, j, k) -> u.getLocal(u.start(0), j, k)))
                .withMessageContaining("swapWith");
    }

    @ShmemTest(
            pes = {1, 4, 12},
            spml = "shm")
    void aBoundaryMayBeFilledFromTheTileBesideIt(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 16, 16).build();
        DoubleGrid next = u.like();
        Stencil blur = Stencil.of(new double[][] {{.0625, .125, .0625}, {.125, .25, .125}, {.0625, .125, .0625}});
        u.addScalar(1);
        for (int step = 0; step < 3; step++) {
            u.fillBoundary((i, j) -> u.getLocal(Math.clamp(i, 0, 15), Math.clamp(j, 0, 15)));
            u.apply(blur, next);
            u.swapWith(next);
        }
        assertEquals(256, u.sum());
    }

    @ShmemTest(pes = 3, spml = "shm")
    void aSwapMovesTheArraysAndKeepsEachGridsPlaceInACheckpoint(Shmem shmem, @TempDir Path folder) {
        FloatGrid u = FloatGrid.builder(shmem, 9, 7).build();
        FloatGrid v = u.like();
        Checkpoint checkpoint = shmem.checkpoint(folder).add("u", u);
        float[] array = v.values();
        v.fill((i, j) -> i * 10 + j);
        u.swapWith(v);
        u.swapWith(u);
        assertSame(array, u.values());
        checkpoint.save(1);
        u.swapWith(v);
        assertThat(checkpoint.restore()).hasValue(1);
        assertArrayEquals(new double[] {86, 0, 43}, u.valuesAt(new int[][] {{8, 6}, {0, 0}, {4, 3}}));
        assertThat(u.valuesAt()).isEmpty();
        assertThatThrownBy(() -> u.valuesAt(new int[] {9, 0})).isInstanceOf(IndexOutOfBoundsException.class);
        assertFalse(u.owns(-1, 0));
    }

    @ShmemTest(pes = 3, spml = "shm")
    void floatsAreRoundedOnlyWhenTheyAreStored(Shmem shmem, @TempDir Path folder) {
        FloatGrid u = FloatGrid.builder(shmem, 5, 100).build();
        FloatGrid x = FloatGrid.builder(shmem, 5, 100).halo(3).build();
        u.fill((_, _) -> 0.1);
        x.addScalar(1.0 / 3);
        u.axpby(0.7, x, 1e-3);
        float expected = (float) (0.7 * (float) (1.0 / 3) + 1e-3 * 0.1f);
        assertEquals(
                List.of((double) expected, (double) expected, 500.0 * expected), List.of(u.min(), u.max(), u.sum()));
        assertEquals(500 * ((double) expected * expected), u.dot(u));
        u.writeNpy(folder.resolve("u.npy"));
        x.readNpy(folder.resolve("u.npy"));
        assertEquals(expected, x.getLocal(x.start(0), x.start(1)));
    }

    @ShmemTest(
            pes = {1, 3},
            spml = "shm")
    void gridsThatDoNotFitEachOtherAreRefusedOnAnyPeCount(Shmem shmem) {
        DoubleGrid fine = DoubleGrid.builder(shmem, 12, 6).periodic(false, true).build();
        DoubleGrid coarse = fine.coarsened();
        DoubleGrid sameShape = DoubleGrid.builder(shmem, 6, 3).build();
        DoubleGrid ofOtherShape = DoubleGrid.builder(shmem, 13, 6).build().coarsened();
        DoubleGrid wide = DoubleGrid.builder(shmem, 12, 6).halo(2).build();
        coarse.copyFrom(wide.coarsened());
        var refused = assertThatIllegalArgumentException();
        refused.isThrownBy(() -> coarse.copyFrom(sameShape)).withMessageContaining("coarsened once");
        refused.isThrownBy(() -> coarse.dot(ofOtherShape)).withMessageContaining("other tiles");
        refused.isThrownBy(() -> fine.restrictTo(CENTRE, sameShape)).withMessageContaining("coarsened()");
        refused.isThrownBy(() -> fine.prolongAddTo(CENTRE, coarse)).withMessageContaining("coarsened()");
        refused.isThrownBy(() -> coarse.prolongAddTo(Stencil.of(new double[5][5]), fine))
                .withMessageContaining("halo(2)");
        refused.isThrownBy(() -> fine.swapWith(wide)).withMessageContaining("equal widths");
        refused.isThrownBy(() -> fine.setWall(1, Wall.MIRROR)).withMessageContaining("periodic");
        assertThatIllegalStateException().isThrownBy(coarse::coarsened).withMessageContaining("odd period 3");
        assertThatIllegalStateException()
                .isThrownBy(sameShape.coarsened()::coarsened)
                .withMessageContaining("only one point");
    }

    @ShmemTest(pes = 2, spml = "shm")
    void theBodyOfAPointLoopReachesNoGridAndMakesNoCollectiveCall(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 8, 8).build();
        FloatGrid other = FloatGrid.builder(shmem, 8, 8).build();
        int i = u.start(0);
        String entered = u.guard.enter();
        for (Runnable call : List.<Runnable>of(
                () -> other.getLocal(i, 0),
                () -> u.setLocal(i, 0, 1),
                other::values,
                () -> u.scale(2),
                u::sum,
                other::exchangeHalos,
                u::like,
                shmem::barrierAll,
                () -> shmem.mallocLong(1))) {
            assertThatIllegalStateException().isThrownBy(call::run).withMessageContaining("body of a point loop");
        }
        assertEquals(
                0,
                CompletableFuture.supplyAsync(() -> other.getLocal(i, 0), task -> new Thread(task).start())
                        .join());
        u.guard.leave(entered);
        assertEquals(0, u.sum());
    }
}
