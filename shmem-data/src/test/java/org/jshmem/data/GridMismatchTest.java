package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls of grids that differ between PEs, or that an interrupt ends. */
class GridMismatchTest {
    private static final Stencil AVERAGE = Stencil.of(new double[][] {{0, .25, 0}, {.25, 0, .25}, {0, .25, 0}});

    /** Each PE has two neighbours, so on five PEs some are no neighbours of the one that goes wrong. */
    private static DoubleGrid strip(Team team) {
        DoubleGrid u = DoubleGrid.builder(team, 40, 4).periodic(true, true).build();
        u.addScalar(1);
        return u;
    }

    /** Every PE must be told, at the latest in its next collective, and the team must work afterwards. */
    private static void assertAllAreTold(Shmem shmem, Runnable onFirstPe, Runnable onOthers, String... words) {
        DoubleGrid u = strip(shmem.world());
        DoubleGrid v = u.like();
        assertThatThrownBy(() -> {
                    (shmem.myPe() == 0 ? onFirstPe : onOthers).run();
                    shmem.world().sync();
                })
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll(words);
        for (int step = 0; step < 4; step++) {
            u.apply(AVERAGE, v);
            u.axpy(1, v);
        }
        assertEquals(160 * 16, u.sum());
    }

    @ShmemTest(pes = {2, 5})
    void differentCallsAreReportedOnAllPes(Shmem shmem) {
        DoubleGrid u = strip(shmem.world());
        DoubleGrid v = u.like();
        DoubleGrid w = u.like();
        Stencil other = Stencil.of(new double[][] {{0, .5, 0}, {.25, 0, .25}, {0, .25, 0}});
        assertAllAreTold(
                shmem, u::exchangeHalos, () -> u.apply(AVERAGE, v), "PE 0 calls exchangeHalos() of grid 1 (40 x 4)");
        assertAllAreTold(shmem, u::exchangeHalos, v::exchangeHalos, "grid 1");
        assertAllAreTold(shmem, () -> u.apply(other, v), () -> u.apply(AVERAGE, v), "[0.5, 0.25,");
        assertAllAreTold(shmem, () -> u.apply(AVERAGE, w), () -> u.apply(AVERAGE, v), "grid 3)");
        assertAllAreTold(shmem, () -> u.apply(AVERAGE, v), v::sum, "PE 0 calls apply(a 4-point", "sum() of grid 2");
        assertAllAreTold(shmem, v::sum, () -> u.apply(AVERAGE, v), "Mismatched");
        assertAllAreTold(
                shmem, u::exchangeHalos, () -> joinUnwrapped(shmem.world().barrierAsync()), "barrierAsync()");
    }

    @ShmemTest(pes = 3, spml = "shm")
    void collectivesCompareTheirGrids(Shmem shmem, @TempDir Path folder) {
        DoubleGrid u = strip(shmem.world());
        DoubleGrid v = u.like();
        Path file = folder.resolve("file");
        assertAllAreTold(shmem, u::sum, v::sum, "sum() of grid 1", "sum() of grid 2");
        assertAllAreTold(shmem, u::min, u::max, "min()", "max()");
        assertAllAreTold(shmem, () -> u.dot(u), () -> u.dot(v), "dot(grid 1)", "dot(grid 2)");
        assertAllAreTold(shmem, u::like, u::coarsened, "like()", "coarsened()");
        assertAllAreTold(shmem, u::free, v::free, "free() of grid 1");
        assertAllAreTold(shmem, () -> u.valuesAt(new int[] {1, 2}), () -> u.valuesAt(new int[] {2, 1}), "[1, 2]");
        assertAllAreTold(shmem, () -> u.writeNpy(file), () -> v.writeNpy(file), "writeNpy", "grid 2");
        assertAllAreTold(shmem, () -> u.writePng(file), () -> v.writePng(file), "writePng", "grid 2");
        assertAllAreTold(
                shmem, DoubleGrid.builder(shmem, 4, 4)::build, FloatGrid.builder(shmem, 4, 4)::build, "FloatGrid");
        assertThat(folder).isEmptyDirectory();
    }

    @ShmemTest(pes = 3)
    void aCallThatWaitsForNobodyStillCounts(Shmem shmem) {
        DoubleGrid alone = DoubleGrid.builder(shmem, 9, 9).halo(0).build();
        DoubleGrid walled = DoubleGrid.builder(shmem, 9, 9).build();
        walled.setWall(1, shmem.myPe() == 0 ? Wall.MIRROR : Wall.NEAREST);
        assertAllAreTold(shmem, alone::exchangeHalos, () -> {}, "waits only for neighbours", "PE 0 made 1");
        assertAllAreTold(shmem, alone::exchangeHalos, walled::exchangeHalos, "exchangeHalos");
        assertAllAreTold(shmem, walled::exchangeHalos, walled::exchangeHalos, "[FIXED, FIXED, MIRROR, MIRROR]");
    }

    @ShmemTest(pes = 7)
    void pesThatAreStepsAheadAreToldToo(Shmem shmem) {
        DoubleGrid u = strip(shmem.world());
        DoubleGrid v = u.like();
        Runnable steps = () -> {
            for (int step = 0; step < 100; step++) {
                u.apply(AVERAGE, v);
                u.swapWith(v);
            }
        };
        assertAllAreTold(shmem, u::exchangeHalos, steps, "PE 0 calls exchangeHalos()");
    }

    @Test
    void aPeThatFinishesEarlyIsReported() {
        assertThatThrownBy(() -> Shmem.builder().pes(3).run(shmem -> {
                    DoubleGrid u = strip(shmem.world());
                    if (shmem.myPe() > 0) {
                        u.exchangeHalos();
                    }
                }))
                .hasStackTraceContaining("PE 0 calls finish()")
                .hasStackTraceContaining("exchangeHalos()");
    }

    @ShmemTest(pes = 3)
    void anAsynchronousCallGoesOnDuringAnExchange(Shmem shmem) {
        DoubleGrid u = strip(shmem.world());
        for (long step = 0; step < 20; step++) {
            CompletableFuture<Long> total = shmem.world().reduceAsync(ReduceOp.SUM, step);
            u.exchangeHalos();
            assertEquals(3 * step, total.join());
        }
    }

    @ShmemTest(pes = 2)
    void anInterruptedCallChangesNothingAndMayBeRepeatedOrCancelled(Shmem shmem) {
        DoubleGrid u = strip(shmem.world());
        DoubleGrid v = u.like();
        SymmetricLongArray turn = shmem.mallocLong(1);
        for (int round = 1; round <= 4; round++) {
            if (shmem.myPe() == 0) {
                Thread.currentThread().interrupt();
                assertThatThrownBy(() -> u.applyAdd(AVERAGE, v))
                        .isInstanceOf(ShmemException.class)
                        .hasMessageContainingAll("interrupted", "applyAdd", "neighbour PE 1");
                assertTrue(Thread.interrupted());
                assertThatIllegalStateException().isThrownBy(u::exchangeHalos).withMessageContaining("now calls");
                u.scale(2);
                assertThatIllegalStateException()
                        .isThrownBy(() -> u.applyAdd(AVERAGE, v))
                        .withMessageContaining("has changed those values");
                u.scale(0.5);
                turn.put(0, round, 1);
            } else {
                turn.waitUntil(0, Compare.EQ, round);
            }
            if (round % 2 == 0) {
                shmem.barrierAll();
                u.scale(3);
            }
            u.applyAdd(AVERAGE, v);
            shmem.barrierAll();
        }
        assertEquals(160 * (1 + 3 + 3 + 9), v.sum());
    }

    @ShmemTest(pes = 3)
    void interruptsAtRandomMomentsDoNoHarm(Shmem shmem) {
        DoubleGrid u = strip(shmem.world());
        DoubleGrid v = u.like();
        Random random = new Random(shmem.myPe());
        for (int step = 1; step <= 100; step++) {
            double expected = 160 * step;
            repeatIfInterrupted(random, () -> u.applyAdd(AVERAGE, v));
            if (step % 5 == 0) {
                repeatIfInterrupted(random, () -> assertEquals(expected, v.dot(u)));
            }
        }
    }

    private static void joinUnwrapped(CompletableFuture<?> call) {
        try {
            call.join();
        } catch (CompletionException e) {
            throw (RuntimeException) e.getCause();
        }
    }

    private static void repeatIfInterrupted(Random random, Runnable call) {
        if (random.nextBoolean()) {
            Thread.currentThread().interrupt();
        } else {
            LockSupport.parkNanos(random.nextInt(500_000));
        }
        try {
            call.run();
        } catch (ShmemException e) {
            assertTrue(Thread.interrupted(), e::toString);
            call.run();
        }
        var _ = Thread.interrupted();
    }
}
