package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.*;
import org.jshmem.data.*;

/** A mound of water collapses in a channel, by the Lax-Friedrichs method. Any number of PEs gives the same bits. */
final class ShallowWater {
    private static final double G = 9.81, DT = 0.07;
    private static final int[][] SIDES = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

    public static void main(String[] args) {
        ProgramArguments arguments = new ProgramArguments(args, "shallow-water [SIZE [STEPS [NAME]]]");
        int size = arguments.getInt(0, 400, 1, 40_000), steps = arguments.getInt(1, 1000, 1, Integer.MAX_VALUE);
        String name = arguments.getString(2, "shallow-water");
        Shmem.run(shmem -> {
            // The depth, and the flows across and along the channel. A flow into a bank comes back.
            var h = DoubleGrid.builder(shmem, size, size).periodic(false, true).build();
            h.setWall(0, Wall.MIRROR);
            DoubleGrid hu = h.like(), hv = h.like(), h2 = h.like(), hu2 = h.like(), hv2 = h.like();
            hu.setWall(0, Wall.MIRROR_NEGATED);
            h.fill((i, j) -> Math.hypot(i - size / 3.0, j - size / 4.0) < size / 10.0 ? 2 : 1);
            PointLoop flow = h.points().withHalos(h, hu, hv);

            Checkpoint saved = shmem.checkpoint(Path.of(name + "-checkpoint"));
            saved.add("h", h).add("hu", hu).add("hv", hv);
            for (long step = saved.restore().orElse(0); step < steps; step++) {
                if (saved.due(Duration.ofSeconds(1))) {
                    saved.save(step);
                }
                flow.swapping(h, h2).swapping(hu, hu2).swapping(hv, hv2).forEach(p -> {
                    double depth = 0, across = 0, along = 0;
                    for (int[] s : SIDES) {
                        // A neighbour gives a quarter of what it has, less if it flows away, and its weight pushes.
                        double d = h.at(p, s[0], s[1]), du = hu.at(p, s[0], s[1]), dv = hv.at(p, s[0], s[1]);
                        double share = 0.25 - DT / 2 * (s[0] * du + s[1] * dv) / d, push = DT / 4 * G * d * d;
                        depth += share * d;
                        across += share * du - s[0] * push;
                        along += share * dv - s[1] * push;
                    }
                    h2.set(p, depth);
                    hu2.set(p, across);
                    hv2.set(p, along);
                });
            }
            h.writePng(Path.of(name + ".png"));
            double crest = h.max();
            if (shmem.myPe() == 0) {
                IO.println(
                        "shallow-water: " + steps + " steps on " + shmem.nPes() + " PEs, " + crest + " at the crest");
            }
            saved.delete();
        });
    }
}
