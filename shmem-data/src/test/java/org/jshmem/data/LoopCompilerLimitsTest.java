package org.jshmem.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.ref.WeakReference;
import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.tools.ToolProvider;
import org.jshmem.Shmem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Bodies at the edge of what the compiler can do still mean what they mean in plain Java. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LoopCompilerLimitsTest {
    private static final int[] SHAPE = {2, 5};

    private static final double[] TABLE = {0.5, 3, -2};

    /** Under auto, a repeat of so many steps has its body read at once. */
    private static final long MANY_STEPS = 1L << 40;

    @TempDir
    Path folder;

    /** Its method cannot be inlined, since the Vector API has no such numbers. */
    static class DecimalRounding {
        double round(double value) {
            return BigDecimal.valueOf(value).round(MathContext.DECIMAL32).doubleValue();
        }
    }

    static final class NoRounding extends DecimalRounding {
        @Override
        double round(double value) {
            return value;
        }

        double rounded(GridPoint p) {
            return super.round(p.j() / 3.0);
        }
    }

    static final class UnloadableTable {
        static final double FIRST = Double.parseDouble("no number");

        private UnloadableTable() {}
    }

    private static double weightedPowers(int terms) {
        double[] powers = new double[terms + 1];
        double[] signs = {1, -1};
        for (int n = 0; n <= terms; n++) {
            powers[n] = n == 0 ? 1 : powers[n - 1] * TABLE[n % TABLE.length];
            powers[(int) ((long) n << 1 >> 1)] += Math.max(signs[n & 1], -0.5);
        }
        return powers[terms];
    }

    private static double writesTheTable(int terms) {
        double[] own = new double[terms + 1];
        TABLE[terms % 2] = own[terms];
        return 0;
    }

    private static double writesEitherArray(int terms) {
        double[] own = new double[terms + 1];
        (terms > 1 ? TABLE : own)[0] = 1;
        return 0;
    }

    private static double writesTheTableInALaterRound(int terms) {
        double[] target = new double[terms + 1];
        for (int n = 0; n < terms; n++) {
            target[0] = 1;
            target = TABLE;
        }
        return 0;
    }

    private static double writesTheTableThroughAParameter(int terms) {
        return clearFirst(TABLE) + new double[terms].length;
    }

    private static double writesTheTableInAHandler(int terms) {
        double[] target = new double[terms + 1];
        try {
            if (terms > 1) {
                target = TABLE;
                throw new ArithmeticException();
            }
        } catch (ArithmeticException _) {
            target[0] = 1;
        }
        return 0;
    }

    private static double catchesAfterAWrite(int terms) {
        double[] own = new double[terms + 1];
        try {
            requireFew(terms);
        } catch (ArithmeticException _) {
            return 1;
        }
        return own[terms];
    }

    private static double catchesWithNoWrite(int terms) {
        double[] own = new double[terms + 1];
        try {
            if (terms > 1) {
                throw new ArithmeticException("too many: " + terms);
            }
        } catch (ArithmeticException _) {
            own[terms] = TABLE[0];
        }
        return own[terms];
    }

    private static void requireFew(int terms) {
        if (terms > 1) {
            TABLE[0] = 1;
            throw new ArithmeticException();
        }
    }

    private static double clearFirst(double[] array) {
        array[0] = 0;
        return 0;
    }

    @Test
    void aFunctionMayFillItsOwnArrayBesideATableButNotTheTable() {
        assertThat(LoopOracle.check("own array", 1, SHAPE, _ -> p -> weightedPowers(p.j())))
                .isZero();
        assertThat(LoopOracle.check("caught", 1, SHAPE, _ -> p -> catchesWithNoWrite(p.j())))
                .isZero();
        for (PointLoop.Formula formula : List.<PointLoop.Formula>of(
                p -> writesTheTable(p.j()),
                p -> writesEitherArray(p.j()),
                p -> writesTheTableInALaterRound(p.j()),
                p -> writesTheTableInAHandler(p.j()),
                p -> catchesAfterAWrite(p.j()),
                p -> writesTheTableThroughAParameter(p.j()))) {
            Shmem.builder().pes(1).set("loops_compile", "always").run(shmem -> {
                PointLoop loop = DoubleGrid.builder(shmem, SHAPE).build().points();
                assertThatThrownBy(() -> loop.sum(formula)).hasMessageContaining("cannot be compiled");
            });
        }
    }

    /** Runs a body under auto until it has been read, and then some more. Returns what the job has printed. */
    private static String runUnderAuto(int pes, Function<DoubleGrid, PointLoop.Body> bodyOf) {
        PrintStream err = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            Shmem.builder().pes(pes).run(shmem -> {
                DoubleGrid u = DoubleGrid.builder(shmem, 64, 64).build();
                u.fill((i, j) -> 1);
                PointLoop.Body body = bodyOf.apply(u);
                // The last PE is the first to find that the body cannot be compiled.
                for (int turn = pes - 1; turn >= 0; turn--) {
                    if (turn == shmem.myPe()) {
                        assertThatThrownBy(() -> u.points().repeat(MANY_STEPS, body))
                                .isInstanceOf(ArithmeticException.class);
                    }
                    shmem.barrierAll();
                }
            });
        } finally {
            System.setErr(err);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }

    /** Throws in the fourth step. */
    private static void countSteps(DoubleGrid u, GridPoint p) {
        int step = (int) u.at(p);
        u.set(p, step + 1 + 0 / (step - 4));
    }

    private URLClassLoader compile(String source) throws Exception {
        String file = Files.writeString(folder.resolve("Model.java"), "import org.jshmem.data.*;\n" + source)
                .toString();
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-Xlint:none", file))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()});
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T> T model(ClassLoader loader) throws ReflectiveOperationException {
        return (T) loader.loadClass("Model").getConstructor().newInstance();
    }

    @Test
    void aChainOfThousandsOfOperationsIsCompiled() {
        LoopOracle.check("a chain", 1, SHAPE, s -> p -> {
            double v = s.number;
            for (int n = 0; n < 30; n++) {
                for (int m = 0; m < 30; m++) {
                    v = -Math.abs(-(-Math.abs(-v) * 0.99));
                }
            }
            return v * p.j();
        });
    }

    @Test
    void manyGridsAreAllReadBeforeAnyIsSet() {
        Shmem.builder().pes(1).set("loops_compile", "always").run(shmem -> {
            DoubleGrid[] ring = new DoubleGrid[23];
            for (int n = 0; n < ring.length; n++) {
                int number = n;
                ring[n] = DoubleGrid.builder(shmem, SHAPE).build();
                ring[n].fill((i, j) -> number);
            }
            ring[0].points().forEach(p -> {
                double first = ring[0].at(p);
                for (int n = 0; n < ring.length; n++) {
                    ring[n].set(p, n + 1 < ring.length ? ring[n + 1].at(p) : first);
                }
            });
            for (int n = 0; n < ring.length; n++) {
                assertThat(ring[n].sum()).isEqualTo(10 * ((n + 1) % ring.length));
            }
        });
    }

    @Test
    void aLoopThatNoPointEntersNeedNotEnd() {
        LoopOracle.check("an endless loop", 1, SHAPE, s -> p -> {
            double v = p.j();
            if (v > 100) {
                for (double time = 0; time < 1; time += s.number) {
                    v /= 2;
                }
            }
            return v;
        });
    }

    @Test
    void aCheckComesBeforeTheLoopThatItKeepsFromHanging() {
        int threw = LoopOracle.check("a checked loop", 1, SHAPE, s -> p -> {
            double v = p.j();
            if (Math.log(v) < -1) {
                throw new IllegalArgumentException();
            }
            while (v < 100) {
                v *= 2;
            }
            return v;
        });
        assertThat(threw).isEqualTo(3);
    }

    @Test
    void aCallThroughSuperNeverReachesTheOverridingMethod() {
        NoRounding rounding = new NoRounding();
        Shmem.builder().pes(1).set("loops_compile", "always").run(shmem -> {
            PointLoop loop = DoubleGrid.builder(shmem, SHAPE).build().points();
            assertThatThrownBy(() -> loop.max(rounding::rounded))
                    .hasMessageContaining("DecimalRounding.round through super");
        });
    }

    @Test
    void threadPesWarnOnceWhicheverReadsTheBodyFirst() {
        assertThat(runUnderAuto(3, u -> p -> {
                    countSteps(u, p);
                    u.set(p, u.at(p) + 0 * Math.random());
                }))
                .containsOnlyOnce("cannot be compiled")
                .contains("Math.random");
    }

    @Test
    void aClassThatNoPointUsesNeedNotInitialise() {
        assertThat(runUnderAuto(1, u -> p -> {
                    countSteps(u, p);
                    if (u.at(p) < 0) {
                        u.set(p, UnloadableTable.FIRST);
                    }
                }))
                .contains("cannot be loaded or initialised");
    }

    @Test
    void aClassMayNameALibraryThatIsAbsent() throws Exception {
        try (URLClassLoader loader = compile("""
                class Plot {}
                public class Model implements java.util.function.Function<DoubleGrid, PointLoop.Body> {
                    private void show(Plot plot) {}
                    public PointLoop.Body apply(DoubleGrid u) { return p -> u.set(p, 1 / (int) u.at(p) - 1); }
                }""")) {
            Files.delete(folder.resolve("Plot.class"));
            assertThat(runUnderAuto(1, model(loader))).contains("Plot");
        }
    }

    @Test
    void whatTheCompilerThrowsStaysWithinIt() throws Exception {
        try (URLClassLoader loader = compile("""
                public class Model implements java.util.function.Function<DoubleGrid, PointLoop.Body> {
                    public PointLoop.Body apply(DoubleGrid u) {
                        return p -> {
                            int offset = u.at(p) >= 0 ? 0 : 1, zero = u.halo() - 1;
                            %s
                            u.set(p, 1 / (int) u.at(p, offset, 0) - 1);
                        };
                    }
                }""".formatted("offset ^= zero;".repeat(12_000)))) {
            assertThat(runUnderAuto(1, model(loader))).contains("StackOverflowError");
        }
    }

    @Test
    void aCompiledLoopIsUnloadedWithItsClassWhileTheJobGoesOn() throws Exception {
        compile("""
                public class Model implements java.util.function.Consumer<DoubleGrid> {
                    static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
                    public void accept(DoubleGrid u) { u.points().withHalos(u).sum(p -> u.at(p, 1, 0) * factorial(p.j())); }
                }""").close();
        Shmem.builder().pes(1).set("loops_compile", "always").run(shmem -> {
            DoubleGrid u = DoubleGrid.builder(shmem, SHAPE).build();
            WeakReference<ClassLoader> loader = runModel(u);
            for (int tries = 0; tries < 50 && loader.get() != null; tries++) {
                System.gc();
                Thread.sleep(20);
            }
            assertThat(loader.get()).isNull();
            assertThat(u.points().sum(p -> 1)).isEqualTo(10);
        });
    }

    private WeakReference<ClassLoader> runModel(DoubleGrid u) throws Exception {
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
            Consumer<DoubleGrid> model = model(loader);
            model.accept(u);
            return new WeakReference<>(loader);
        }
    }
}
