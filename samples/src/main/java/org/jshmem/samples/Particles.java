package org.jshmem.samples;

import java.nio.file.Path;
import java.time.Duration;
import java.util.*;
import java.util.function.ToIntFunction;
import org.jshmem.*;

/** Particles swing through a periodic box. Each PE owns one strip of it, and after each step they change hands. */
public final class Particles {
    private record Particle(int id, double x, double speed) {
        static Particle launch(int id) {
            SplittableRandom random = new SplittableRandom(id);
            return new Particle(id, random.nextDouble(), random.nextDouble(-1, 1));
        }

        Particle step() {
            double faster = speed + 0.01 * (0.5 - x);
            return new Particle(id, (x + 0.01 * faster + 1) % 1, faster);
        }
    }

    private Particles() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> run(shmem, new ProgramArguments(args, "particles [COUNT [STEPS [FOLDER]]]")));
    }

    private static void run(Shmem shmem, ProgramArguments arguments) {
        int count = arguments.getInt(0, 100_000, 1, 1_000_000_000);
        int steps = arguments.getInt(1, 50, 1, 1_000_000);
        String folder = arguments.getString(2, "");
        Team world = shmem.world();
        ToIntFunction<Particle> strip = particle -> (int) (particle.x() * world.nPes());
        List<Particle> particles = new ArrayList<>();
        for (int id = world.myPe(); id < count; id += world.nPes()) {
            particles.add(Particle.launch(id));
        }

        Checkpoint checkpoint = shmem.checkpoint(Path.of(folder)).addList("all", Particle.class, particles, strip);
        checkpoint.require("count", "" + count);
        boolean saves = !folder.isEmpty();
        long first = saves ? checkpoint.restore().orElse(0) : 0;
        long start = System.nanoTime();
        for (long step = first; step < steps; step++) {
            if (saves && checkpoint.due(Duration.ofSeconds(1))) {
                checkpoint.save(step);
            }
            particles.replaceAll(Particle::step);
            world.redistribute(Particle.class, particles, strip);
        }
        double rate = (double) count * (steps - first) * 1e3 / (System.nanoTime() - start);

        // Each particle is in its strip, with the bits that it would have had without travelling, and none is lost.
        for (Particle particle : particles) {
            Particle expected = Particle.launch(particle.id());
            for (int step = 0; step < steps; step++) {
                expected = expected.step();
            }
            if (!particle.equals(expected) || strip.applyAsInt(particle) != world.myPe()) {
                throw new IllegalStateException("wrong answer: " + particle + " on PE " + world.myPe());
            }
        }
        long ids = world.reduce(
                ReduceOp.SUM, particles.stream().mapToLong(p -> p.id() + 1).sum());
        if (ids != count * (count + 1L) / 2) {
            throw new IllegalStateException("wrong answer: particles were lost or doubled");
        }
        if (world.myPe() == 0) {
            System.out.printf(
                    Locale.ROOT,
                    "particles: %d for %d steps on %d PEs, correct, %.2f million moves/s%n",
                    count,
                    steps,
                    world.nPes(),
                    rate);
        }
        if (saves) {
            checkpoint.delete();
        }
    }
}
