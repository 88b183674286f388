package org.jshmem.data;

import java.util.Objects;
import org.jshmem.data.GridCalls.HaloMethod;

/** The operations that read a grid through a stencil: they check their arguments, exchange its halos and compute. */
final class StencilOperations {
    private StencilOperations() {}

    static void apply(Grid source, Stencil stencil, Grid dest) {
        requireApplicable(source, stencil, dest);
        TileSplit split = source.layout.split(stencil.radius());
        try (HaloExchange halos = source.calls.startExchange(HaloMethod.APPLY, stencil, dest)) {
            dest.pointsWritten();
            TileSweep sweep = source.loopRunner().sweep;
            sweep.begin(source.stencilBody(stencil, dest, false));
            try {
                sweep.run(split.interior());
                halos.finish();
                for (int n = 0; n < split.edges().size(); n++) {
                    sweep.run(split.edges().get(n));
                }
            } finally {
                sweep.end();
            }
        }
    }

    /** It adds nothing before its wait has ended, so that the program can call again after an interrupt. */
    static void applyAdd(Grid source, Stencil stencil, Grid dest) {
        requireApplicable(source, stencil, dest);
        try (HaloExchange halos = source.calls.startExchange(HaloMethod.APPLY_ADD, stencil, dest)) {
            halos.finish();
            dest.pointsWritten();
            source.loopRunner().sweep.runAlone(source.stencilBody(stencil, dest, true));
        }
    }

    static void restrictTo(Grid fine, Stencil stencil, Grid coarse) {
        requireOneLevelApart(fine, Objects.requireNonNull(coarse, "coarse"));
        requireFit(fine, stencil);
        try (HaloExchange halos = fine.calls.startExchange(HaloMethod.RESTRICT_TO, stencil, coarse)) {
            halos.finish();
            coarse.pointsWritten();
            fine.tileValues().restrictTo(stencil, coarse.tileValues());
        }
    }

    static void prolongAddTo(Grid coarse, Stencil stencil, Grid fine) {
        requireOneLevelApart(Objects.requireNonNull(fine, "fine"), coarse);
        requireFit(coarse, stencil);
        try (HaloExchange halos = coarse.calls.startExchange(HaloMethod.PROLONG_ADD_TO, stencil, fine)) {
            halos.finish();
            fine.pointsWritten();
            coarse.tileValues().prolongAddTo(stencil, fine.tileValues());
        }
    }

    private static void requireApplicable(Grid source, Stencil stencil, Grid dest) {
        source.requireSameTiles("dest", dest);
        if (dest.equals(source)) {
            throw new IllegalArgumentException(
                    "dest is the grid itself, but a stencil cannot work in place: use like()");
        }
        requireFit(source, stencil);
    }

    private static void requireFit(Grid source, Stencil stencil) {
        if (Objects.requireNonNull(stencil, "stencil").dimensions() != source.dimensions()) {
            throw new IllegalArgumentException("a " + stencil + " does not apply to a " + source);
        }
        if (stencil.radius() > source.halo()) {
            throw new IllegalArgumentException("a " + stencil + " is wider than this grid's halo of " + source.halo()
                    + ": build the grid with halo(" + stencil.radius() + ")");
        }
    }

    private static void requireOneLevelApart(Grid fine, Grid coarse) {
        fine.checkLive();
        coarse.checkLive();
        if (!coarse.layout.liesOver(fine.layout)) {
            throw new IllegalArgumentException("the coarse grid does not lie over the fine one: it is a "
                    + coarse.layout.describeTiles() + ", and the fine one is a " + fine.layout.describeTiles()
                    + ". Make it with coarsened() of the fine grid.");
        }
    }
}
