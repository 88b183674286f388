package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.*;
import org.jshmem.data.*;

/** A sound wave passes a slow round lens, in float and to fourth order. Any number of PEs gives the same bits. */
public final class Wave {
    private static final float[] WEIGHTS = {-5, 4f / 3, -1f / 12};

    private Wave() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            ProgramArguments arguments = new ProgramArguments(args, "wave [SIZE [STEPS [NAME]]]");
            int size = arguments.getInt(0, 600, 1, 40_000), steps = arguments.getInt(1, 800, 1, Integer.MAX_VALUE);
            String name = arguments.getString(2, "wave");

            FloatGrid now = FloatGrid.builder(shmem, size, size).halo(2).build();
            FloatGrid before = now.like(), speed = now.like();
            now.fill((i, j) -> StrictMath.exp(-Math.pow(Math.hypot(i - size / 2.0, j - size / 5.0) / 6, 2)));
            before.copyFrom(now);
            speed.fill((i, j) -> Math.hypot(i - size / 2.0, j - size / 2.0) < size / 7.0 ? 0.3 : 0.5);

            Checkpoint saved = shmem.checkpoint(Path.of(name + "-checkpoint"))
                    .add("now", now)
                    .add("before", before);
            for (long step = saved.restore().orElse(0); step < steps; step += 100) {
                if (saved.due(Duration.ofSeconds(1))) {
                    saved.save(step);
                }
                now.points().withHalos(now).swapping(now, before).repeat(Math.min(100, steps - step), p -> {
                    float curvature = WEIGHTS[0] * now.at(p);
                    for (int d = 1; d < WEIGHTS.length; d++) {
                        curvature +=
                                WEIGHTS[d] * (now.at(p, -d, 0) + now.at(p, d, 0) + now.at(p, 0, -d) + now.at(p, 0, d));
                    }
                    before.set(p, 2 * now.at(p) - before.at(p) + speed.at(p) * speed.at(p) * curvature);
                });
            }
            now.writePng(Path.of(name + ".png"));
            double loudest = now.points().max(p -> Math.abs(now.at(p)));
            if (!(loudest < 4)) {
                throw new IllegalStateException("wrong answer: the wave has grown to " + loudest);
            }
            if (shmem.myPe() == 0) {
                IO.println("wave: " + steps + " steps on " + shmem.nPes() + " PEs, correct, " + loudest
                        + " at the loudest");
            }
            saved.delete();
        });
    }
}
