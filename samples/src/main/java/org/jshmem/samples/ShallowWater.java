package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.*;
import org.jshmem.data.*;

/** A mound of water collapses in a square tank, by the Lax-Friedrichs method. Any number of PEs gives the same bits. */
public final class ShallowWater {
    private static final double G = 9.81;

    private ShallowWater() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "shallow-water [SIZE [STEPS [NAME]]]");
            int size = arguments.getInt(0, 400, 1, 40_000), steps = arguments.getInt(1, 1000, 1, Integer.MAX_VALUE);
            String name = arguments.getString(2, "shallow-water");

            // The depth, and the flows down and across. A flow into a wall comes back.
            DoubleGrid h = DoubleGrid.builder(shmem, size, size).build();
            h.setWall(0, Wall.MIRROR);
            h.setWall(1, Wall.MIRROR);
            DoubleGrid hu = h.like(), hv = h.like(), h2 = h.like(), hu2 = h.like(), hv2 = h.like();
            hu.setWall(0, Wall.MIRROR_NEGATED);
            hv.setWall(1, Wall.MIRROR_NEGATED);
            h.fill((i, j) -> Math.hypot(i - size / 3.0, j - size / 4.0) < size / 10.0 ? 2 : 1);
            double volume = h.sum();
            PointLoop flow = h.points()
                    .withHalos(h, hu, hv)
                    .swapping(h, h2)
                    .swapping(hu, hu2)
                    .swapping(hv, hv2);

            Checkpoint saved = shmem.checkpoint(Path.of(name + "-checkpoint"))
                    .add("h", h)
                    .add("hu", hu)
                    .add("hv", hv);
            for (long step = saved.restore().orElse(0); step < steps; step++) {
                if (saved.due(Duration.ofSeconds(1))) {
                    saved.save(step);
                }
                double r = .225
                        / h.points()
                                .max(p -> Math.max(Math.abs(hu.at(p)), Math.abs(hv.at(p))) / h.at(p)
                                        + Math.sqrt(G * h.at(p)));
                flow.forEach(p -> {
                    h2.set(p, around(h, p) - r * (hu.at(p, 1, 0) - hu.at(p, -1, 0) + hv.at(p, 0, 1) - hv.at(p, 0, -1)));
                    hu2.set(p, around(hu, p) - r * outflow(p, h, hu, hv, 1, 0));
                    hv2.set(p, around(hv, p) - r * outflow(p, h, hv, hu, 0, 1));
                });
            }
            h.writePng(Path.of(name + ".png"));
            double deepest = h.max();
            if (!(Math.abs(h.sum() / volume - 1) < 1e-9)) {
                throw new IllegalStateException("wrong answer: the tank has leaked");
            }
            if (shmem.myPe() == 0) {
                IO.println("shallow-water: " + steps + " steps on " + shmem.nPes() + " PEs, correct, " + deepest
                        + " at the deepest");
            }
            saved.delete();
        });
    }

    private static double around(DoubleGrid q, GridPoint p) {
        return (q.at(p, -1, 0) + q.at(p, 1, 0) + q.at(p, 0, -1) + q.at(p, 0, 1)) / 4;
    }

    /** How much of the flow q, which runs along (i, j), leaves the point: carried by itself and by w, and pushed. */
    private static double outflow(GridPoint p, DoubleGrid h, DoubleGrid q, DoubleGrid w, int i, int j) {
        double sum = 0;
        for (int s = -1; s <= 1; s += 2) {
            double depth = h.at(p, s * i, s * j), along = q.at(p, s * i, s * j);
            double sideways = q.at(p, s * j, s * i) * w.at(p, s * j, s * i) / h.at(p, s * j, s * i);
            sum += s * (along * along / depth + G / 2 * depth * depth + sideways);
        }
        return sum;
    }
}
