package org.jshmem.tests.monitoring;

import java.time.Duration;
import java.util.stream.Stream;
import org.jshmem.Compare;
import org.jshmem.Mailbox;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.Stencil;
import org.jshmem.solvers.Solver;
import org.jshmem.spml.Waiter;

/**
 * A program in which the last PE sleeps in each step. The arguments say where, and for how many milliseconds or
 * that it hangs there.
 */
public final class SlowPeProgram {
    /** Where the PE sleeps. */
    public enum SlowPart {
        LOOP_BODY,
        BETWEEN_LOOPS,
        BETWEEN_STENCILS,
        HANDLER,
        BETWEEN_DRAINS,
        OPERATOR,
        TASK
    }

    record Visit(long number) {}

    static final int STEPS = 10;
    static final int SIDE = 60;

    /** From each PE to each, in each step. */
    static final int MESSAGES = 1000;

    private final Shmem shmem;
    private final SlowPart part;
    private final Duration sleep;

    /** Only when the last PE is to hang. It sets this on PE 0 once it does. */
    private SymmetricLongArray isStuck;

    SlowPeProgram(Shmem shmem, SlowPart part, Duration sleep) {
        this.shmem = shmem;
        this.part = part;
        this.sleep = sleep;
    }

    public static void main(String[] args) {
        SlowPart part = SlowPart.valueOf(args[0]);
        Shmem.run(shmem -> {
            if (args[1].equals("hang")) {
                new SlowPeProgram(shmem, part, Duration.ZERO).hang();
            } else {
                new SlowPeProgram(shmem, part, Duration.ofMillis(Long.parseLong(args[1]))).runWarm();
            }
        });
    }

    /** Leaves a first run without sleeps out of the profile. */
    void runWarm() {
        new SlowPeProgram(shmem, part, Duration.ZERO).run();
        shmem.barrierAll();
        shmem.monitor().reset();
        run();
    }

    /** PE 0 ends the job as --timeout would, but only once it has settled in its last wait. */
    private void hang() {
        isStuck = shmem.mallocLong(1);
        if (shmem.myPe() == 0) {
            Thread program = Thread.currentThread();
            Thread.ofPlatform().daemon().start(() -> {
                for (int inARow = 0;
                        inARow < 10;
                        inARow = isStuck.getLocal(0) == 1 && waits(program) ? inARow + 1 : 0) {
                    sleep(Duration.ofMillis(50));
                }
                shmem.globalExit(1);
            });
        }
        run();
    }

    private static boolean waits(Thread thread) {
        return Stream.of(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Waiter.class.getName()));
    }

    private void run() {
        switch (part) {
            case LOOP_BODY, BETWEEN_LOOPS -> loops();
            case BETWEEN_STENCILS -> stencils();
            case HANDLER, BETWEEN_DRAINS -> mailbox();
            case OPERATOR -> solve();
            case TASK -> tasks();
        }
    }

    private void loops() {
        DoubleGrid u = DoubleGrid.builder(shmem, SIDE, SIDE).build();
        DoubleGrid next = u.like();
        for (int step = 0; step < STEPS; step++) {
            sleepIn(SlowPart.BETWEEN_LOOPS);
            u.points().withHalos(u).swapping(u, next).forEach(p -> {
                if (p.i() == SIDE - 2 && p.j() == SIDE - 2) {
                    sleepIn(SlowPart.LOOP_BODY);
                }
                next.set(p, (u.at(p, -1, 0) + u.at(p, 1, 0) + u.at(p, 0, -1) + u.at(p, 0, 1)) / 4);
            });
        }
    }

    private void stencils() {
        DoubleGrid u = DoubleGrid.builder(shmem, SIDE, SIDE).build();
        DoubleGrid next = u.like();
        for (int step = 0; step < STEPS; step++) {
            sleepIn(SlowPart.BETWEEN_STENCILS);
            u.apply(laplace(), next);
        }
    }

    private void mailbox() {
        Mailbox<Visit> mail = shmem.world().newMailbox(Visit.class);
        mail.onMessage((visit, from) -> {
            if (visit.number == 0 && from == 0) {
                sleepIn(SlowPart.HANDLER);
            }
        });
        for (int step = 0; step < STEPS; step++) {
            sleepIn(SlowPart.BETWEEN_DRAINS);
            for (int n = 0; n < MESSAGES * shmem.nPes(); n++) {
                mail.send(new Visit(n / shmem.nPes()), n % shmem.nPes());
            }
            mail.drain();
        }
    }

    private void solve() {
        DoubleGrid b = DoubleGrid.builder(shmem, SIDE, SIDE).build();
        b.points().forEach(p -> b.set(p, 1));
        Stencil laplace = laplace();
        Solver.cg((DoubleGrid x, DoubleGrid y) -> {
                    sleepIn(SlowPart.OPERATOR);
                    x.apply(laplace, y);
                })
                .iterate(b, b.like(), STEPS);
    }

    /** The slow PE takes about ten times as long for a task as the others. */
    private void tasks() {
        shmem.world().tasks(10L * STEPS * shmem.nPes()).forEach(_ -> {
            Thread.sleep(sleep.dividedBy(10));
            sleepIn(SlowPart.TASK);
            if (isStuck != null) {
                // Otherwise PE 0 might take all tasks.
                isStuck.waitUntil(0, Compare.EQ, 1);
            }
        });
    }

    private static Stencil laplace() {
        return Stencil.of(new double[][] {{0, -1, 0}, {-1, 4, -1}, {0, -1, 0}});
    }

    private void sleepIn(SlowPart here) {
        if (here == part && shmem.myPe() == shmem.nPes() - 1) {
            if (isStuck != null) {
                isStuck.put(0, 1, 0);
                shmem.quiet();
                sleep(Duration.ofDays(1));
            }
            sleep(sleep);
        }
    }

    private static void sleep(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
