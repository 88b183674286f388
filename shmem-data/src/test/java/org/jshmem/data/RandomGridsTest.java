package org.jshmem.data;

import static org.jshmem.data.SerialGrid.noise;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.Tag;

/** Holds seeded grids of both types, with every wall and with thin and empty tiles, to {@link SerialGrid}. */
class RandomGridsTest {
    @ShmemTest(pes = {1, 2, 3, 5, 7, 12})
    void wallsStencilsSwapsAndTransfersGiveTheSerialBits(Shmem shmem) {
        check(shmem.world(), 12, shmem.nPes());
    }

    @Tag("slow")
    @ShmemTest(
            pes = {1, 2, 3, 5, 7, 12},
            timeoutSeconds = 300)
    void soDoManyMore(Shmem shmem) {
        check(shmem.world(), 100, -shmem.nPes());
    }

    private static void check(Team team, int grids, long seed) {
        Random random = new Random(seed);
        for (int n = 0; n < grids; n++) {
            SerialGrid serial = randomGrid(random);
            Grid u = serial.buildAny(team);
            checkStencils(serial, u, random);
            serial.copyInto(u);
            checkCycle(serial, u, random);
            checkJointExchange(team, serial, random);
        }
    }

    private static SerialGrid randomGrid(Random random) {
        int dimensions = random.nextInt(4) == 0 ? 3 : 2;
        int[] shape = IntStream.generate(() -> 1 + random.nextInt(dimensions == 3 || random.nextBoolean() ? 6 : 24))
                .limit(dimensions)
                .toArray();
        return randomGrid(shape, random);
    }

    private static SerialGrid randomGrid(int[] shape, Random random) {
        boolean[] periodic = new boolean[shape.length];
        for (int dim = 0; dim < shape.length; dim++) {
            periodic[dim] = random.nextInt(4) == 0;
        }
        List<Wall> walls = Stream.generate(() -> Wall.values()[random.nextInt(6) % 4])
                .limit(6)
                .toList();
        int halo = random.nextInt(shape.length == 3 ? 3 : 5);
        return new SerialGrid(shape, halo, periodic, walls, random.nextBoolean(), noise(random.nextInt()));
    }

    private static double[][][] weights(SerialGrid grid, Random random) {
        int[] sides =
                random.ints(3, 0, grid.halo() + 1).map(radius -> 2 * radius + 1).toArray();
        double[][][] weights = new double[grid.shape().length == 2 ? 1 : sides[0]][sides[1]][sides[2]];
        Stream.of(weights).flatMap(Stream::of).forEach(row -> {
            for (int c = 0; c < row.length; c++) {
                row[c] = random.nextInt(4) == 0 ? 0 : random.nextGaussian();
            }
        });
        return weights;
    }

    private static Stencil stencil(Grid grid, double[][][] weights) {
        return grid.dimensions() == 2 ? Stencil.of(weights[0]) : Stencil.of(weights);
    }

    /** The second grid has no boundary, which the first would get from a swap of too much. */
    private static void checkStencils(SerialGrid serial, Grid u, Random random) {
        double[][][] weights = weights(serial, random);
        Stencil stencil = stencil(u, weights);
        switch (u) {
            case DoubleGrid doubles -> {
                DoubleGrid next = doubles.like();
                doubles.apply(stencil, next);
                doubles.swapWith(next);
                doubles.applyAdd(stencil, next);
                next.swapWith(doubles);
            }
            case FloatGrid singles -> {
                FloatGrid next = singles.like();
                singles.apply(stencil, next);
                singles.swapWith(next);
                singles.applyAdd(stencil, next);
                next.swapWith(singles);
            }
        }
        u.exchangeHalos();
        serial.plus(serial.apply(weights).apply(weights)).assertIn(u, serial.halo());
    }

    /** Goes down as far as the grid allows, and up again. Returns what the grid then holds. */
    private static SerialGrid checkCycle(SerialGrid serial, Grid fine, Random random) {
        int[] shape = serial.shape();
        if (IntStream.range(0, shape.length)
                .anyMatch(d -> shape[d] == 1 || (serial.periodic()[d] && shape[d] % 2 == 1))) {
            return serial;
        }
        double[][][] down = weights(serial, random);
        double[][][] up = weights(serial, random);
        SerialGrid restricted = serial.restricted(down);
        Grid coarse = fine instanceof DoubleGrid doubles ? doubles.coarsened() : ((FloatGrid) fine).coarsened();
        restricted.with(noise(5)).copyInto(coarse);
        switch (fine) {
            case DoubleGrid doubles -> doubles.restrictTo(stencil(fine, down), (DoubleGrid) coarse);
            case FloatGrid singles -> singles.restrictTo(stencil(fine, down), (FloatGrid) coarse);
        }
        restricted.assertIn(coarse, 0);
        SerialGrid corrected = checkCycle(restricted, coarse, random);
        switch (coarse) {
            case DoubleGrid doubles -> doubles.prolongAddTo(stencil(fine, up), (DoubleGrid) fine);
            case FloatGrid singles -> singles.prolongAddTo(stencil(fine, up), (FloatGrid) fine);
        }
        corrected.assertIn(coarse, serial.halo());
        SerialGrid result = serial.plusProlonged(up, corrected);
        result.assertIn(fine, 0);
        return result;
    }

    private static void checkJointExchange(Team team, SerialGrid first, Random random) {
        List<SerialGrid> serials = List.of(first, randomGrid(first.shape(), random), randomGrid(first.shape(), random));
        Grid[] grids = serials.stream().map(serial -> serial.buildAny(team)).toArray(Grid[]::new);
        try (HaloExchange halos = new HaloExchange(team).start(grids, "joint", 0, () -> "a joint exchange")) {
            halos.finish();
        }
        for (int n = 0; n < grids.length; n++) {
            serials.get(n).assertIn(grids[n], grids[n].halo());
        }
    }
}
