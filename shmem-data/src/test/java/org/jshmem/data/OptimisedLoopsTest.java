package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.function.BiFunction;
import org.jshmem.Shmem;
import org.jshmem.loops.CompileOptions;
import org.jshmem.loops.LoopSettings.CompileMode;
import org.jshmem.loops.LoopSite;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The optimising JIT turns every stage into vector instructions, and those give the plain body's bits too. */
@Tag("slow")
class OptimisedLoopsTest {
    @Nested
    class OptimisedConstructs extends LoopConstructsTest {}

    @Nested
    class OptimisedStyles extends LoopStylesTest {}

    @BeforeAll
    static void waitForJit() {
        LoopOracle.waitsForJit = true;
    }

    @AfterAll
    static void stopWaiting() {
        LoopOracle.waitsForJit = false;
    }

    @Test
    void aWarmRunAllocatesNothingWhateverItsCapturedValuesBecome() {
        Shmem.builder().pes(1).set("loops_compile", "always").run(shmem -> {
            DoubleGrid u = DoubleGrid.builder(shmem, 400, 400).build();
            DoubleGrid next = u.like();
            double[] rate = {0};
            PointLoop loop = u.points().withHalos(u).swapping(u, next);
            PointLoop.Body body = p -> next.set(p, Math.max(u.at(p, 1, 0), u.at(p, 0, -1)) * rate[0] + p.j());
            loop.repeat(200, body);

            ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
            // The JVM allocates now and then, once, when a method handle has become hot.
            long least = Long.MAX_VALUE;
            for (int batch = 0; batch < 10; batch++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int run = 0; run < 200; run++) {
                    rate[0] = 1.0 / (200 * batch + run + 2);
                    loop.forEach(body);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isZero();
        });
    }

    @Test
    void threadPesKeepTheirBitsWhileTheyChangeToCompiledCode() {
        assertThat(simulate(5, "auto")).isEqualTo(simulate(1, "never"));
    }

    private static double simulate(int pes, String mode) {
        double[] sum = {0};
        Shmem.builder().pes(pes).set("loops_compile", mode).run(shmem -> {
            DoubleGrid u = DoubleGrid.builder(shmem, 301, 517).build();
            DoubleGrid next = u.like();
            u.fill((i, j) -> (i * 31 + j * 17) % 101);
            for (int phase = 0; phase < 3; phase++) {
                int rounds = 2 + phase % 2;
                u.points().withHalos(u).swapping(u, next).repeat(1000, p -> {
                    double v = u.at(p);
                    for (int n = 0; n < rounds; n++) {
                        v += 0.05 * (u.at(p, -1, 0) + u.at(p, 1, 0) + u.at(p, 0, -1) + u.at(p, 0, 1) - 4 * v);
                    }
                    next.set(p, v);
                });
            }
            double total = u.sum();
            if (shmem.myPe() == 0) {
                sum[0] = total;
            }
        });
        return sum[0];
    }

    /** A lattice Boltzmann method sets up to 27. */
    @Test
    void aBodyMaySetManyGrids() {
        // Each has a lambda of its own, so that no version of the other's can count as compiled.
        assertBecomesFast(10, (from, to) -> p -> stream(from, to, p));
        assertBecomesFast(27, (from, to) -> p -> stream(from, to, p));
    }

    private static void stream(DoubleGrid[] from, DoubleGrid[] to, GridPoint p) {
        double density = 0;
        for (int q = 0; q < from.length; q++) {
            density += from[q].at(p, q / 9 - 1, q / 3 % 3 - 1, q % 3 - 1);
        }
        for (int q = 0; q < from.length; q++) {
            double f = from[q].at(p, q / 9 - 1, q / 3 % 3 - 1, q % 3 - 1);
            to[q].set(p, f + 0.5 * (density * (1 + q * (density + 1.5 * f * density)) - f));
        }
    }

    private static void assertBecomesFast(int grids, BiFunction<DoubleGrid[], DoubleGrid[], PointLoop.Body> bodyOf) {
        Shmem.builder().pes(1).set("loops_compile", "always").run(shmem -> {
            DoubleGrid first = DoubleGrid.builder(shmem, 16, 16, 64).build();
            DoubleGrid[] from = new DoubleGrid[grids];
            DoubleGrid[] to = new DoubleGrid[grids];
            Arrays.setAll(from, _ -> first.like());
            Arrays.setAll(to, _ -> first.like());
            PointLoop.Body body = bodyOf.apply(from, to);
            first.points().withHalos(from).forEach(body);

            LoopSite site = LoopSite.of(body, PeLoops.form(PointReduction.NONE, 3, false));
            assertThat(site.outcome(new CompileOptions(CompileMode.AUTO, false, false, false)))
                    .startsWith("compiled");
        });
    }
}
