package org.jshmem.data;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import org.jshmem.ShmemException;
import org.jshmem.box.IndexBox;

/**
 * A loop over a grid's points, which runs a formula that the program writes once, for one point. It is immutable, and
 * cheap to make and to keep. OpenSHMEM has no counterpart.
 *
 * {@snippet :
 * u.points().withHalos(u).swapping(u, next).repeat(1000, p ->
 *         next.set(p, (u.at(p, -1, 0) + u.at(p, 1, 0) + u.at(p, 0, -1) + u.at(p, 0, 1)) / 4));
 * }
 *
 * <p>A body means what it means in plain Java, run once for each of this PE's points, on the calling thread, in no
 * stated order. Once that pays, it is compiled to vector code, which gives the same bits. These rules keep the order
 * from mattering:
 *
 * <ul>
 *   <li>A body reads around the point only in the grids of {@link #withHalos}, and sets none of those. A loop with a
 *       {@linkplain #colour colour} may, if it reads that grid only at the point and at points of the other colour.
 *   <li>A body makes no collective call, and reaches grids only through {@code at} and {@code set}.
 * </ul>
 *
 * <p>A PE on which a point breaks a rule throws IllegalStateException, just as it throws a body's own exception. Points
 * that are set by then stay set, and nothing is swapped. The same holds if an interrupt ends the wait for the halos;
 * calling again then does only the remaining points.
 */
public final class PointLoop {
    /** What a loop does at one point. It is serializable only so that its bytecode can be found. */
    @FunctionalInterface
    public interface Body extends Serializable {
        /**
         * Works on one point.
         *
         * @param p the point, which is valid only during this call
         */
        void at(GridPoint p);
    }

    /** A value for each point. It may set points too. It is serializable only so that its bytecode can be found. */
    @FunctionalInterface
    public interface Formula extends Serializable {
        /**
         * {@return the value at one point}
         *
         * @param p the point, which is valid only during this call
         */
        double at(GridPoint p);
    }

    static final int NO_COLOUR = -1;

    private static final Grid[] NO_GRIDS = {};

    final Grid domain;

    /** This PE's points. */
    final IndexBox box;

    final Grid[] halos;

    /** Pair after pair. */
    final Grid[] swaps;

    final int colour;

    PointLoop(Grid domain) {
        this(domain, domain.layout.tile, NO_GRIDS, NO_GRIDS, NO_COLOUR);
    }

    private PointLoop(Grid domain, IndexBox box, Grid[] halos, Grid[] swaps, int colour) {
        this.domain = domain;
        this.box = box;
        this.halos = halos;
        this.swaps = swaps;
        this.colour = colour;
    }

    /**
     * Names grids that the body reads around the point. Each run first exchanges their halos, in one message for each
     * neighbour, while it computes the interior. So the runs become collective, but wait only for neighbours.
     *
     * @param grids of the loop's team, and with its tiles; they add to those of earlier calls
     * @return the changed loop
     */
    public PointLoop withHalos(Grid... grids) {
        Grid[] all = halos;
        for (Grid grid : grids) {
            domain.requireSameTiles("a grid in withHalos", grid);
            if (!Arrays.asList(all).contains(grid)) {
                all = Arrays.copyOf(all, all.length + 1);
                all[all.length - 1] = grid;
            }
        }
        return new PointLoop(domain, box, all, swaps, colour);
    }

    /**
     * Keeps only the points that also lie in a box, which is clipped to the grid.
     *
     * @param from the box's first coordinate in each dimension
     * @param to the coordinate after its last
     * @return the changed loop
     */
    public PointLoop within(int[] from, int[] to) {
        domain.requireDimensions(Objects.requireNonNull(from, "from").length);
        domain.requireDimensions(Objects.requireNonNull(to, "to").length);
        IndexBox kept = box;
        for (int dim = 0, axis = GridTiling.AXES - from.length; dim < from.length; dim++, axis++) {
            int first = Math.clamp(from[dim], box.from(axis), box.to(axis));
            kept = kept.withRange(axis, first, Math.clamp(to[dim], first, box.to(axis)));
        }
        return new PointLoop(domain, kept, halos, swaps, colour);
    }

    /**
     * Keeps only the points of one colour, for red-black sweeps. The body may then set a grid of {@link #withHalos},
     * unless that has a periodic dimension of odd size.
     *
     * @param parity 0 for the points whose coordinates add up to an even number, and 1 for the others
     * @return the changed loop
     */
    public PointLoop colour(int parity) {
        if (parity != 0 && parity != 1) {
            throw new IllegalArgumentException("a colour is 0 or 1, not " + parity);
        }
        // No point has both colours.
        boolean isEmpty = colour != NO_COLOUR && colour != parity;
        return new PointLoop(domain, isEmpty ? box.withRange(2, box.from(2), box.from(2)) : box, halos, swaps, parity);
    }

    /**
     * Makes each run end with {@code a.swapWith(b)}, which swaps all points, those outside {@link #within} included.
     * Several pairs swap in the order given.
     *
     * @param <G> the class of both grids
     * @param a one grid
     * @param b another with the same tiles and halo width
     * @return the changed loop
     */
    public <G extends Grid> PointLoop swapping(G a, G b) {
        Objects.requireNonNull(a, "a").requireSwappable(b);
        Grid[] all = Arrays.copyOf(swaps, swaps.length + 2);
        all[swaps.length] = a;
        all[swaps.length + 1] = b;
        return new PointLoop(domain, box, halos, all, colour);
    }

    /**
     * Runs a body for each point. It waits only for neighbours, and for nobody without {@link #withHalos}.
     *
     * @param body what to do at a point
     */
    public void forEach(Body body) {
        repeat(1, body);
    }

    /**
     * Gives the result of so many calls of {@link #forEach}. It may work on several steps at once, to stay in the
     * cache. An interrupt can end only the first step.
     *
     * @param steps 0 or more
     * @param body what to do at a point
     */
    public void repeat(long steps, Body body) {
        if (steps < 0) {
            throw new IllegalArgumentException("steps is " + steps + ", but it must not be negative");
        }
        domain.loopRunner().repeat(this, steps, Objects.requireNonNull(body, "body"));
    }

    /**
     * {@return the exact sum of a formula over all PEs' points, rounded once} Collective.
     *
     * @param formula the value at a point
     * @throws ShmemException if the formula throws on another PE
     */
    public double sum(Formula formula) {
        return domain.loopRunner().reduce(this, PointReduction.SUM, Objects.requireNonNull(formula, "formula"));
    }

    /**
     * {@return the least value of a formula over all PEs' points, as {@link Math#min} finds it} Over no points that is
     * positive infinity. Collective.
     *
     * @param formula the value at a point
     * @throws ShmemException if the formula throws on another PE
     */
    public double min(Formula formula) {
        return domain.loopRunner().reduce(this, PointReduction.MIN, Objects.requireNonNull(formula, "formula"));
    }

    /**
     * {@return the greatest value of a formula over all PEs' points, as {@link Math#max} finds it} Over no points that
     * is negative infinity. Collective.
     *
     * @param formula the value at a point
     * @throws ShmemException if the formula throws on another PE
     */
    public double max(Formula formula) {
        return domain.loopRunner().reduce(this, PointReduction.MAX, Objects.requireNonNull(formula, "formula"));
    }

    /** How far around the point the body may read. */
    int radius() {
        int radius = 0;
        for (Grid grid : halos) {
            radius = Math.max(radius, grid.halo());
        }
        return radius;
    }

    void swap() {
        for (int n = 0; n < swaps.length; n += 2) {
            swaps[n].swapPoints(swaps[n + 1]);
        }
    }
}
