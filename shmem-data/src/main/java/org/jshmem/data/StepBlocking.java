package org.jshmem.data;

import static org.jshmem.data.GridTiling.AXES;

import org.jshmem.box.IndexBox;
import org.jshmem.loops.code.BoundLoop;
import org.jspecify.annotations.Nullable;

/**
 * Works on several steps of a {@link PointLoop#repeat} at once, so that each point comes from memory only once for all
 * of them. It needs no wider halo.
 *
 * <p>Step s first does only the <i>core</i> of the tile: the points at least (s + 1) radii from its edges, which depend
 * on no halo of any of these steps. The steps move through the first dimension together, each one radius behind the one
 * before, so a step overwrites only what the step before has finished reading. Then the steps do their rims one after
 * another, each after its own exchange. What a rim reads is still there, since later cores lie a radius further in.
 */
final class StepBlocking {
    private static final int MAX_STEPS = 8;
    private static final int MIN_STEPS = 3;

    /** What the steps have in hand should fit a core's own cache, or else a fair share of the last one. */
    private static final long[] CACHE_BYTES = {768 << 10, 6 << 20};

    /** A tile of up to this size stays in a core's own cache anyway. */
    private static final long SMALL_TILE_BYTES = 2 << 20;

    private static final int POINTS_PER_CALL = 2048;

    private final LoopRunner runner;
    private final @Nullable BoundLoop[] steps = new BoundLoop[MAX_STEPS];

    // The part of the tile that is being run.
    private final int[] from = new int[AXES];
    private final int[] to = new int[AXES];

    StepBlocking(LoopRunner runner) {
        this.runner = runner;
    }

    /** Runs some of the steps that are left, and returns how many. That is none if it would gain nothing. */
    int runSome(PointLoop loop, long left) {
        if (left < MIN_STEPS || loop.colour != PointLoop.NO_COLOUR || loop.box.size() * Double.BYTES < 1 << 16) {
            return 0;
        }
        try {
            int count = bindSteps(loop, left);
            if (count > 0) {
                runCores(loop, count);
            }
            for (int step = 0; step < count; step++) {
                if (loop.halos.length > 0) {
                    try (HaloExchange halos = runner.startExchange()) {
                        halos.finishUninterruptibly();
                    }
                }
                runRim(loop, step);
                loop.swap();
            }
            return count;
        } finally {
            for (int step = 0; step < MAX_STEPS; step++) {
                BoundLoop bound = steps[step];
                if (bound != null) {
                    bound.release();
                    steps[step] = null;
                }
            }
        }
    }

    /** Gives each step's code the arrays that the grids will have in that step. */
    private int bindSteps(PointLoop loop, long left) {
        BoundLoop first = runner.sweep.bind();
        steps[0] = first;
        // A body that throws must find the earlier steps whole, and the later ones not begun.
        int count = first == null || first.mayFail() ? 0 : stepsThatFit(loop, first.bytesPerPoint(), left);
        int swapped = 0;
        for (int step = 1; step < count; step++) {
            for (int n = 0; n < loop.swaps.length; n += 2) {
                loop.swaps[n].tileValues().swapArrays(loop.swaps[n + 1].tileValues());
            }
            swapped++;
            steps[step] = runner.sweep.bind();
            count = steps[step] == null ? 0 : count;
        }
        for (; swapped > 0; swapped--) {
            for (int n = loop.swaps.length - 2; n >= 0; n -= 2) {
                loop.swaps[n].tileValues().swapArrays(loop.swaps[n + 1].tileValues());
            }
        }
        return count;
    }

    private static int stepsThatFit(PointLoop loop, int bytesPerPoint, long left) {
        int axis = firstAxis(loop);
        int radius = loop.radius();
        long sliceBytes = loop.box.size() / loop.box.length(axis) * bytesPerPoint;
        if (sliceBytes * loop.box.length(axis) <= SMALL_TILE_BYTES) {
            return 0;
        }
        long most = Math.min(left, MAX_STEPS);
        for (int a = axis; radius > 0 && a < AXES; a++) {
            // The rims should stay a small part of the tile.
            most = Math.min(most, loop.domain.layout.tile.length(a) / (8L * radius));
        }
        for (long cacheBytes : CACHE_BYTES) {
            long spareSlices = cacheBytes / sliceBytes - slicesPerCall(loop) - 2L * radius;
            long count = Math.min(most, radius == 0 && spareSlices >= 0 ? most : spareSlices / Math.max(1, radius));
            if (count >= MIN_STEPS) {
                return (int) count;
            }
        }
        return 0;
    }

    private void runCores(PointLoop loop, int count) {
        int axis = firstAxis(loop);
        int slices = slicesPerCall(loop);
        long radius = loop.radius();
        for (long front = loop.box.from(axis); front < loop.box.to(axis) + count * radius; front += slices) {
            for (int step = 0; step < count; step++) {
                selectCore(loop, step);
                from[axis] = (int) Math.clamp(front - step * radius, from[axis], (long) to[axis]);
                to[axis] = (int) Math.clamp(front - step * radius + slices, from[axis], (long) to[axis]);
                runSelected(loop, step);
            }
        }
    }

    /** Each axis adds a slab at either end of what is done. */
    private void runRim(PointLoop loop, int step) {
        IndexBox tile = loop.domain.layout.tile;
        selectCore(loop, step);
        for (int axis = AXES - 1; axis >= 0; axis--) {
            int coreEnd = to[axis];
            to[axis] = from[axis];
            from[axis] = tile.from(axis);
            runSelected(loop, step);
            from[axis] = coreEnd;
            to[axis] = tile.to(axis);
            runSelected(loop, step);
            from[axis] = tile.from(axis);
        }
    }

    private void selectCore(PointLoop loop, int step) {
        IndexBox tile = loop.domain.layout.tile;
        for (int axis = 0; axis < AXES; axis++) {
            int rim = axis < firstAxis(loop) ? 0 : (step + 1) * loop.radius();
            from[axis] = tile.from(axis) + rim;
            to[axis] = tile.to(axis) - rim;
        }
    }

    private void runSelected(PointLoop loop, int step) {
        IndexBox box = loop.box;
        int row = Math.max(from[1], box.from(1));
        int rows = Math.min(to[1], box.to(1)) - row;
        int column = Math.max(from[2], box.from(2));
        int columns = Math.min(to[2], box.to(2)) - column;
        BoundLoop bound = steps[step];
        if (bound != null && rows > 0 && columns > 0) {
            for (int plane = Math.max(from[0], box.from(0)); plane < Math.min(to[0], box.to(0)); plane++) {
                bound.run(plane, row, rows, column, columns);
            }
        }
    }

    private static int slicesPerCall(PointLoop loop) {
        return (int) Math.ceilDiv(POINTS_PER_CALL, loop.box.size() / loop.box.length(firstAxis(loop)));
    }

    private static int firstAxis(PointLoop loop) {
        return AXES - loop.domain.dimensions();
    }
}
