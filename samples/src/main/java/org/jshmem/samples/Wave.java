package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import org.jshmem.*;
import org.jshmem.data.*;

/** A sound wave passes a slow round lens, in float and to fourth order. Any number of PEs gives the same bits. */
final class Wave {
    public static void main(String[] args) {
        ProgramArguments arguments = new ProgramArguments(args, "wave [SIZE [STEPS [NAME]]]");
        int size = arguments.getInt(0, 600, 1, 40_000), steps = arguments.getInt(1, 800, 1, Integer.MAX_VALUE);
        String name = arguments.getString(2, "wave");
        Shmem.run(shmem -> {
            FloatGrid now = FloatGrid.builder(shmem, size, size).halo(2).build();
            FloatGrid before = now.like(), speed = now.like();
            now.fill((i, j) -> StrictMath.exp(-Math.pow(Math.hypot(i - size / 2.0, j - size / 5.0) / 6, 2)));
            before.copyFrom(now);
            speed.fill((i, j) -> Math.hypot(i - size / 2.0, j - size / 2.0) < size / 7.0 ? 0.3 : 0.5);

            Checkpoint saved = shmem.checkpoint(Path.of(name + "-checkpoint"));
            saved.add("now", now).add("before", before);
            for (long step = saved.restore().orElse(0); step < steps; step += 100) {
                if (saved.due(Duration.ofSeconds(1))) {
                    saved.save(step);
                }
                now.points().withHalos(now).swapping(now, before).repeat(Math.min(100, steps - step), p -> {
                    float near = now.at(p, -1, 0) + now.at(p, 1, 0) + now.at(p, 0, -1) + now.at(p, 0, 1);
                    float far = now.at(p, -2, 0) + now.at(p, 2, 0) + now.at(p, 0, -2) + now.at(p, 0, 2);
                    float curvature = 4f / 3 * near - 1f / 12 * far - 5 * now.at(p);
                    before.set(p, 2 * now.at(p) - before.at(p) + speed.at(p) * speed.at(p) * curvature);
                });
            }
            now.writePng(Path.of(name + ".png"));
            double crest = now.max();
            if (shmem.myPe() == 0) {
                IO.println("wave: " + steps + " steps on " + shmem.nPes() + " PEs, " + crest + " at the crest");
            }
            saved.delete();
        });
    }
}
