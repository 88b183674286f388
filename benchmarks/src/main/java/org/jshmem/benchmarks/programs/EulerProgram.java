package org.jshmem.benchmarks.programs;

import static org.jshmem.benchmarks.programs.SimulationPrograms.minmod;

import org.jshmem.benchmarks.LoopTimer;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.GridPoint;
import org.jshmem.data.PointLoop;

/**
 * Euler's equations in two dimensions, with a minmod limiter and the HLLC Riemann solver: a body of over a thousand
 * operations. It has no twin in C, and is set against its own plain loop. The figure is per step.
 */
final class EulerProgram {
    private static final int STEPS = 24;
    private static final int SIDE = 500;
    private static final double GAMMA = 1.4;
    private static final double STEP_OVER_WIDTH = 0.1;

    /** Mass, momentum along and across a direction, and energy; or their fluxes. */
    private record Conserved(double mass, double along, double across, double energy) {
        Conserved plus(double factor, Conserved other) {
            return new Conserved(
                    mass + factor * other.mass,
                    along + factor * other.along,
                    across + factor * other.across,
                    energy + factor * other.energy);
        }

        double speed() {
            return along / mass;
        }

        double pressure() {
            return (GAMMA - 1) * (energy - (along * along + across * across) / (2 * mass));
        }

        Conserved flux() {
            return new Conserved(
                    along, along * speed() + pressure(), across * speed(), (energy + pressure()) * speed());
        }
    }

    private final DoubleGrid mass;
    private final DoubleGrid down;
    private final DoubleGrid right;
    private final DoubleGrid energy;

    private EulerProgram(DoubleGrid mass) {
        this.mass = mass;
        this.down = mass.like();
        this.right = mass.like();
        this.energy = mass.like();
    }

    static void run(LoopTimer timer) {
        EulerProgram now = new EulerProgram(DoubleGrid.builder(timer.shmem(), SIDE, SIDE)
                .halo(2)
                .periodic(true, true)
                .build());
        EulerProgram next = new EulerProgram(now.mass.like());
        now.mass.fill((i, j) -> 1 + .5 * Math.sin(Math.TAU * 3 * i / SIDE) * Math.cos(Math.TAU * 5 * j / SIDE));
        now.energy.fill((i, j) -> Math.hypot(i - SIDE / 2.0, j - SIDE / 3.0) < SIDE / 8.0 ? 10 : 1);
        double total = now.energy.sum();
        PointLoop step = now.mass
                .points()
                .withHalos(now.mass, now.down, now.right, now.energy)
                .swapping(now.mass, next.mass)
                .swapping(now.down, next.down)
                .swapping(now.right, next.right)
                .swapping(now.energy, next.energy);

        timer.report(
                "euler",
                0,
                timer.measure(
                        timer.scaled(STEPS),
                        steps -> step.repeat(steps, p -> {
                            Conserved vertical = now.outflow(p, 1, 0);
                            Conserved horizontal = now.outflow(p, 0, 1);
                            next.mass.set(p, now.mass.at(p) - STEP_OVER_WIDTH * (vertical.mass + horizontal.mass));
                            next.down.set(p, now.down.at(p) - STEP_OVER_WIDTH * (vertical.along + horizontal.across));
                            next.right.set(p, now.right.at(p) - STEP_OVER_WIDTH * (vertical.across + horizontal.along));
                            next.energy.set(
                                    p, now.energy.at(p) - STEP_OVER_WIDTH * (vertical.energy + horizontal.energy));
                        })));
        LoopTimer.require(Math.abs(now.energy.sum() / total - 1) < 1e-9 && now.down.max() > 0, "euler");
        GridPrograms.free(now.mass, now.down, now.right, now.energy, next.mass, next.down, next.right, next.energy);
    }

    private Conserved outflow(GridPoint p, int di, int dj) {
        Conserved a = at(p, -2 * di, -2 * dj, di);
        Conserved b = at(p, -di, -dj, di);
        Conserved c = at(p, 0, 0, di);
        Conserved d = at(p, di, dj, di);
        Conserved e = at(p, 2 * di, 2 * dj, di);
        Conserved own = slope(b, c, d);
        return hllc(c.plus(.5, own), d.plus(-.5, slope(c, d, e)))
                .plus(-1, hllc(b.plus(.5, slope(a, b, c)), c.plus(-.5, own)));
    }

    private Conserved at(GridPoint p, int di, int dj, int vertical) {
        DoubleGrid along = vertical == 1 ? down : right;
        DoubleGrid across = vertical == 1 ? right : down;
        return new Conserved(mass.at(p, di, dj), along.at(p, di, dj), across.at(p, di, dj), energy.at(p, di, dj));
    }

    private static Conserved slope(Conserved a, Conserved b, Conserved c) {
        return new Conserved(
                minmod(b.mass - a.mass, c.mass - b.mass),
                minmod(b.along - a.along, c.along - b.along),
                minmod(b.across - a.across, c.across - b.across),
                minmod(b.energy - a.energy, c.energy - b.energy));
    }

    private static Conserved hllc(Conserved l, Conserved r) {
        double soundL = Math.sqrt(GAMMA * l.pressure() / l.mass);
        double soundR = Math.sqrt(GAMMA * r.pressure() / r.mass);
        double slowest = Math.min(l.speed() - soundL, r.speed() - soundR);
        double fastest = Math.max(l.speed() + soundL, r.speed() + soundR);
        if (slowest >= 0) {
            return l.flux();
        }
        if (fastest <= 0) {
            return r.flux();
        }
        double throughL = l.mass * (slowest - l.speed());
        double throughR = r.mass * (fastest - r.speed());
        double contact =
                (r.pressure() - l.pressure() + throughL * l.speed() - throughR * r.speed()) / (throughL - throughR);
        return contact >= 0 ? starFlux(l, slowest, throughL, contact) : starFlux(r, fastest, throughR, contact);
    }

    private static Conserved starFlux(Conserved side, double wave, double through, double contact) {
        double density = through / (wave - contact);
        double energy = side.energy / side.mass + (contact - side.speed()) * (contact + side.pressure() / through);
        Conserved star = new Conserved(density, density * contact, density * side.across / side.mass, density * energy);
        return side.flux().plus(wave, star.plus(-1, side));
    }
}
