package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.data.SerialGrid.noise;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

/** Holds grids to {@link SerialGrid}, bit for bit. */
class DoubleGridTest {
    /** Shapes that do not divide, tiles thinner than the halo, PEs with nothing, and periods shorter than the halo. */
    private static final List<SerialGrid> GRIDS = List.of(
            grid(1, "ff", 13, 17),
            grid(2, "ft", 7, 11),
            grid(3, "tt", 2, 3),
            grid(2, "tf", 1, 1),
            grid(1, "tt", 3, 70),
            grid(2, "tf", 29, 1),
            grid(0, "tf", 5, 4),
            grid(1, "fff", 5, 4, 9),
            grid(2, "tft", 3, 2, 4),
            grid(1, "ttt", 1, 2, 2));

    private static final Stencil AVERAGE = Stencil.of(new double[][] {{0, .25, 0}, {.25, 0, .25}, {0, .25, 0}});

    private static SerialGrid grid(int halo, String periodic, int... shape) {
        boolean[] flags = new boolean[shape.length];
        for (int dim = 0; dim < shape.length; dim++) {
            flags[dim] = periodic.charAt(dim) == 't';
        }
        return new SerialGrid(shape, halo, flags, noise(1));
    }

    private static double[][][] weights(SerialGrid grid, Random random) {
        int side = 2 * grid.halo() + 1;
        double[][][] weights = new double[grid.shape().length == 2 ? 1 : Math.min(side, 3)][side][side];
        for (double[][] plane : weights) {
            for (double[] row : plane) {
                for (int c = 0; c < side; c++) {
                    row[c] = random.nextInt(3) == 0 ? 0 : random.nextGaussian();
                }
            }
        }
        return weights;
    }

    private static void checkStencils(Team team, SerialGrid serial) {
        double[][][] weights = weights(serial, new Random(serial.shape()[0]));
        Stencil stencil = serial.shape().length == 2 ? Stencil.of(weights[0]) : Stencil.of(weights);
        DoubleGrid u = serial.build(team);
        DoubleGrid v = serial.build(team);
        for (int step = 0; step < 3; step++) {
            SerialGrid before = serial;
            u.apply(stencil, v);
            before.assertIn(u, serial.halo());
            SerialGrid applied = before.apply(weights);
            applied.assertIn(v, 0);
            u.addScalar(0.1);
            SerialGrid after = before.with((i, j, k) -> before.at(i, j, k) + 0.1);
            u.applyAdd(stencil, v);
            v.exchangeHalos();
            SerialGrid added = after.apply(weights);
            serial.with((i, j, k) -> applied.at(i, j, k) + added.at(i, j, k)).assertIn(v, serial.halo());
            serial = after;
        }
        u.free();
        v.free();
    }

    private static void checkArithmetic(Team team, SerialGrid a, int otherHalo) {
        SerialGrid b = new SerialGrid(a.shape(), otherHalo, a.periodic(), noise(2));
        DoubleGrid u = a.build(team);
        DoubleGrid x = b.build(team);
        u.scale(0.7);
        u.axpy(0.3, x);
        u.axpby(1.1, x, -0.9);
        u.combine(x, (mine, other) -> mine / other);
        u.exchangeHalos();
        SerialGrid expected = a.with((i, j, k) ->
                (1.1 * b.at(i, j, k) + -0.9 * (a.at(i, j, k) * 0.7 + 0.3 * b.at(i, j, k))) / b.at(i, j, k));
        expected.assertIn(u, a.halo());

        List<Double> values = new ArrayList<>();
        List<Double> products = new ArrayList<>();
        a.forEach(p -> {
            values.add(expected.at(p[0], p[1], p[2]));
            products.add(values.getLast() * b.at(p[0], p[1], p[2]));
            boolean mine = true;
            for (int dim = 0; dim < u.dimensions(); dim++) {
                int coordinate = p[dim + 3 - u.dimensions()];
                mine &= u.start(dim) <= coordinate && coordinate < u.end(dim);
            }
            assertEquals(mine, team.myPe() == (u.dimensions() == 2 ? u.owner(p[1], p[2]) : u.owner(p[0], p[1], p[2])));
        });
        assertEquals(exactSum(values), u.sum());
        assertEquals(exactSum(products), u.dot(x));
        assertEquals(Collections.min(values), u.min());
        assertEquals(Collections.max(values), u.max());
        u.copyFrom(x);
        u.exchangeHalos();
        b.assertIn(u, a.halo());
    }

    private static double exactSum(List<Double> values) {
        return values.stream()
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    private static void checkAll(Team team, List<SerialGrid> grids) {
        for (SerialGrid serial : grids) {
            checkStencils(team, serial);
            checkArithmetic(team, serial, serial.halo() + serial.shape()[0] % 2);
        }
    }

    @ShmemTest(
            pes = {1, 2, 3, 5, 7, 12},
            spml = "shm")
    void everyPeCountGivesTheSerialBits(Shmem shmem) {
        checkAll(shmem.world(), GRIDS);
    }

    @ShmemTest(
            pes = 5,
            spml = {"tcp", "mixed"})
    void everyTransportGivesTheSerialBits(Shmem shmem) {
        checkAll(shmem.world(), GRIDS);
    }

    @ShmemTest(pes = 5, spml = "mixed")
    void teamsKeepGridsOfTheirOwn(Shmem shmem) {
        int color = shmem.myPe() % 2;
        Team team = shmem.world().split(color, -shmem.myPe());
        checkAll(team, GRIDS.subList(color, 2 + 2 * color));
        DoubleGrid left = DoubleGrid.builder(team, 6, 6).build();
        team.destroy();
        assertThatIllegalStateException().isThrownBy(left::exchangeHalos);
    }

    @ShmemTest(pes = 5, spml = "shm")
    void aFileHasTheSameBytesFromAnyTilesAndReadsBack(Shmem shmem, @TempDir Path folder) throws IOException {
        Team alone = shmem.world().split(shmem.myPe(), 0);
        Path own = folder.resolve(shmem.myPe() + ".npy");
        Path shared = folder.resolve("shared.npy");
        for (SerialGrid serial : List.of(GRIDS.get(1), GRIDS.get(3), GRIDS.get(4), GRIDS.get(8))) {
            serial.build(alone).writeNpy(own);
            serial.build(shmem.world()).writeNpy(shared);
            assertEquals(-1, Files.mismatch(own, shared));
            DoubleGrid read = serial.with(noise(9)).build(shmem.world());
            read.readNpy(shared);
            read.exchangeHalos();
            serial.assertIn(read, serial.halo());
        }
        assertThatThrownBy(() -> GRIDS.get(0).build(shmem.world()).readNpy(shared))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll("(3, 2, 4)", "(13, 17)");
    }

    @ShmemTest(pes = 1, spml = "shm")
    void longRowsArePadded(Shmem shmem) {
        checkStencils(shmem.world(), grid(2, "ft", 1, 1100));
        checkArithmetic(shmem.world(), grid(1, "ff", 35, 1000), 1);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void minAndMaxFollowMathAndAStencilOfZerosGivesZeros(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 2, 1).build();
        u.fill((i, j) -> i == 0 ? 0.0 : -0.0);
        assertEquals(List.of(-0.0, 0.0, 0.0), List.of(u.min(), u.max(), u.sum()));
        u.fill((i, j) -> i == 0 ? 1 : Double.NaN);
        assertEquals(List.of(Double.NaN, Double.NaN, Double.NaN), List.of(u.min(), u.max(), u.sum()));
        DoubleGrid v = u.like();
        v.addScalar(1);
        u.apply(Stencil.of(new double[3][3]), v);
        assertEquals(0.0, v.max());
    }

    @ShmemTest(pes = 3, spml = "shm")
    void anExchangeWaitsOnlyForNeighboursAndSurvivesAnInterrupt(Shmem shmem) {
        SerialGrid serial = grid(1, "ff", 30, 4);
        DoubleGrid u = serial.build(shmem.world());
        SymmetricLongArray turn = shmem.mallocLong(1);
        if (shmem.myPe() == 0) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(u::exchangeHalos).isInstanceOf(ShmemException.class);
            assertTrue(Thread.interrupted());
            turn.put(0, 1, 1);
            u.exchangeHalos();
            turn.put(0, 1, 2);
        } else {
            turn.waitUntil(0, Compare.EQ, 1);
            u.exchangeHalos();
        }
        serial.assertIn(u, 1);
        checkStencils(shmem.world(), serial);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void badArgumentsAreRefusedBeforeAnythingMoves(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 8, 6).build();
        DoubleGrid v = u.like();
        DoubleGrid other = DoubleGrid.builder(shmem, 8, 7).build();
        var refused = assertThatIllegalArgumentException();
        refused.isThrownBy(() -> u.apply(AVERAGE, u)).withMessageContaining("itself");
        refused.isThrownBy(() -> u.apply(AVERAGE, other)).withMessageContaining("8 x 7");
        refused.isThrownBy(() -> u.dot(other)).withMessageContaining("other tiles");
        refused.isThrownBy(() -> u.apply(Stencil.of(new double[1][5]), v)).withMessageContaining("halo(2)");
        refused.isThrownBy(() -> u.applyAdd(Stencil.of(new double[1][1][1]), v)).withMessageContaining("3 dimensions");
        refused.isThrownBy(() -> u.getLocal(0, 0, 0)).withMessageContaining("takes 2 coordinates");
        refused.isThrownBy(() -> Stencil.of(new double[3][2])).withMessageContaining("odd");
        refused.isThrownBy(() -> Stencil.of(new double[][] {{1}, {1, 2, 3}, {1}}))
                .withMessageContaining("rectangular");
        refused.isThrownBy(() -> DoubleGrid.builder(shmem, 4)).withMessageContaining("[4]");
        refused.isThrownBy(() -> DoubleGrid.builder(shmem, 4, 0)).withMessageContaining("[4, 0]");
        refused.isThrownBy(() -> DoubleGrid.builder(shmem, 4, 4).periodic(true)).withMessageContaining("2 dimensions");
        refused.isThrownBy(() -> DoubleGrid.builder(shmem, 4, 4).halo(-1)).withMessageContaining("-1");
        refused.isThrownBy(DoubleGrid.builder(shmem, 1 << 20, 1 << 20)::build).withMessageContaining("more PEs");
        assertThatThrownBy(() -> u.setLocal(u.end(0) + 1, 0, 1)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> u.owner(0, 6)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(DoubleGrid.builder(shmem, 4, 4).periodic(true, shmem.myPe() == 0)::build)
                .isInstanceOf(CollectiveMismatchException.class);

        u.addScalar(1);
        u.apply(AVERAGE, v);
        assertEquals(41.0, v.sum());
        assertFalse(v.isFreed());
        v.free();
        assertThatIllegalStateException().isThrownBy(() -> u.apply(AVERAGE, v));
        assertThatIllegalStateException().isThrownBy(v::values);
    }

    @ShmemTest(pes = 7, spml = "shm")
    void tilesAreEvenAndNoPeHoldsMuchMore(Shmem shmem) {
        DoubleGrid u = DoubleGrid.builder(shmem, 1000, 700).build();
        assertTrue(shmem.world().reduce(ReduceOp.MAX, u.values().length) < 1000 * 700 / 7 * 1.04);
    }
}
