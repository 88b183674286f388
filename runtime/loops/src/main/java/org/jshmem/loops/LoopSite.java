package org.jshmem.loops;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jshmem.loops.LoopSettings.CompileMode;
import org.jshmem.loops.code.BoundLoop;
import org.jshmem.loops.code.CompiledLoop;
import org.jshmem.loops.code.VectorUnit;
import org.jshmem.loops.reader.BodyReader;
import org.jshmem.loops.reader.FixedBounds;
import org.jshmem.loops.reader.NotCompilableException;
import org.jshmem.mca.errors.Log;
import org.jshmem.mca.jvm.Debugger;
import org.jshmem.mca.jvm.VectorApi;
import org.jspecify.annotations.Nullable;

/**
 * One body's class in one form of loop: its compiled versions, and the decision when to make them. Thread-safe.
 *
 * <p>A body is compiled once its plain runs, with those that are sure to come, take about as long as compiling would.
 * That is judged by counting points where it can be, so that a job's processes compile in the same step, and do not
 * wait for each other in turn.
 */
public final class LoopSite {
    /** Reading a body takes some tens of milliseconds in a cold JVM. */
    private static final long READ_AFTER_POINTS = 12_000_000;

    private static final long READ_AFTER_NANOS = 100_000_000;

    /** With {@code always}, a loop that does fewer operations than this runs its vector code before the JIT has it. */
    private static final long FEW_OPERATIONS = 1_000_000;

    /** After so many versions, array lengths no longer get one each. After twice as many, nothing does. */
    private static final int MANY_VERSIONS = 12;

    /** A class holds its own value, so its sites and their code are unloaded with it. */
    private static final ClassValue<List<LoopSite>> SITES = new ClassValue<>() {
        @Override
        protected List<LoopSite> computeValue(Class<?> type) {
            return new CopyOnWriteArrayList<>();
        }
    };

    private final LoopForm form;
    private volatile CompiledLoop[] versions = {};
    private volatile @Nullable String whyPlain;
    private volatile boolean compared;

    /** Any thread PE may find that the body cannot be compiled, but only one of them tells the user. */
    private volatile @Nullable String warningToGive;

    // Guarded by this.
    private long pointsSinceCompiling;
    private final RunTimes plainTimes = new RunTimes();
    private final RunTimes compiledTimes = new RunTimes();
    private @Nullable NotCompilableException refusal;

    private LoopSite(LoopForm form) {
        this.form = form;
    }

    @SuppressWarnings("ReferenceEquality") // There is one object for each form.
    public static LoopSite of(Object code, LoopForm form) {
        List<LoopSite> sites = SITES.get(code.getClass());
        for (int n = 0; ; n++) {
            if (n == sites.size()) {
                // Of two that race to here, the first one added serves both.
                sites.add(new LoopSite(form));
            }
            if (sites.get(n).form == form) {
                return sites.get(n);
            }
        }
    }

    /**
     * Compiled code for a run, or null if the body is to run as it is for now. The caller releases it.
     *
     * @param pointsToCome in this run, and in those that are sure to follow
     * @throws IllegalStateException with {@code always}, if the body cannot be compiled
     */
    public @Nullable BoundLoop bind(LoopRun run, CompileOptions options, long pointsToCome) {
        boolean always = options.mode() == CompileMode.ALWAYS;
        giveWarning(options);
        if (!always && (options.mode() == CompileMode.NEVER || whyPlain != null || !VectorApi.IN_USE)) {
            return null;
        }
        for (CompiledLoop version : versions) {
            BoundLoop bound = version.isFast() ? version.bind(run) : null;
            if (bound != null) {
                return bound;
            }
        }
        return always ? compileNow(run, options, pointsToCome) : compileIfWorthIt(run, options, pointsToCome);
    }

    public synchronized void notePlainRun(long points, long nanos) {
        pointsSinceCompiling += points;
        plainTimes.add(points, nanos);
    }

    /** How many points the body has run as it is. */
    public synchronized long plainPoints() {
        return plainTimes.points;
    }

    /** Whether {@link #noteCompiledRun} still wants timings. */
    public boolean wantsTimings() {
        return !compared;
    }

    /** Vector code computes both sides of a branch, so it loses where a costly side is seldom taken. */
    public synchronized void noteCompiledRun(long points, long nanos) {
        compiledTimes.add(points, nanos);
        if (!compared && compiledTimes.points > plainTimes.points) {
            compared = true;
            if (compiledTimes.isClearlySlowerThan(plainTimes)) {
                whyPlain = "its vector loop was slower than the plain one";
            }
        }
    }

    /** Such as {@code Heat.java:12}. */
    public String sourceLine(Object body) {
        return sourceLine(body, form.method());
    }

    /** The same for any function, of which that method is called. */
    public static String sourceLine(Object function, Method called) {
        return BodyReader.sourceLine(function, called);
    }

    /** Says whether the body was compiled, or why not. */
    public String outcome(CompileOptions options) {
        if (versions.length == 0 && plainPoints() == 0) {
            return "given none of this PE's points";
        }
        if (options.mode() == CompileMode.NEVER) {
            return "not compiled: loops_compile is never";
        }
        boolean always = options.mode() == CompileMode.ALWAYS;
        for (CompiledLoop version : versions) {
            if (always ? version.isWritten() : version.isFast() && whyPlain == null) {
                return "compiled: " + version.summary() + ", after " + plainPoints() + " points in plain Java";
            }
        }
        String reason = VectorApi.IN_USE ? whyPlain : "this JVM has no Vector API, or no optimising compiler";
        return "not compiled: " + (reason == null ? "it has run too briefly to repay that" : reason);
    }

    private synchronized @Nullable BoundLoop compileNow(LoopRun run, CompileOptions options, long pointsToCome) {
        CompiledLoop version = versionFor(run, options);
        if (refusal != null) {
            throw new IllegalStateException("loops_compile is always, but " + cannotCompile(run, refusal), refusal);
        }
        if (version == null || VectorApi.module().isEmpty() || Debugger.isAttached()) {
            return null;
        }
        writeAll();
        pointsSinceCompiling += pointsToCome;
        if (VectorApi.IN_USE && pointsSinceCompiling * version.operations() > FEW_OPERATIONS && version.claimWarmUp()) {
            version.warmUp();
        }
        return version.bind(run);
    }

    private synchronized @Nullable BoundLoop compileIfWorthIt(LoopRun run, CompileOptions options, long pointsToCome) {
        // With a CPU to spare, the program loses little by a compilation that turns out to be in vain.
        double eagerness = options.hasSpareCpu() ? 4 : 1;
        double points = eagerness * (pointsSinceCompiling + pointsToCome);
        if (points < READ_AFTER_POINTS && eagerness * plainNanos() < READ_AFTER_NANOS) {
            return null;
        }
        boolean anyIsWorthIt = versions.length == 0;
        for (CompiledLoop version : versions) {
            anyIsWorthIt |= isWorthIt(version, points, eagerness);
        }
        if (!anyIsWorthIt) {
            return null;
        }
        if (Debugger.isAttached()) {
            whyPlain = "a debugger is attached";
            return null;
        }
        CompiledLoop version = versionFor(run, options);
        if (refusal != null && whyPlain == null) {
            warningToGive = cannotCompile(run, refusal) + " It runs as plain Java, with the same results.";
            whyPlain = refusal.getMessage();
        }
        giveWarning(options);
        if (version == null || !isWorthIt(version, points, eagerness) || !version.claimWarmUp()) {
            return null;
        }
        pointsSinceCompiling = 0;
        Runnable finish = () -> {
            try {
                writeAll();
                if (!version.warmUp()) {
                    whyPlain = "the JIT did not turn its vector loop into vector instructions";
                }
            } catch (RuntimeException | LinkageError | StackOverflowError e) {
                whyPlain = NotCompilableException.ofCompiler(e).getMessage();
            }
        };
        if (options.hasSpareCpu()) {
            Thread.ofPlatform().name("jshmem-loops").daemon().start(finish);
        } else {
            finish.run();
        }
        return version.isFast() ? version.bind(run) : null;
    }

    private double plainNanos() {
        return pointsSinceCompiling * plainTimes.likelyNanosPerPoint();
    }

    private boolean isWorthIt(CompiledLoop version, double points, double eagerness) {
        double cost = VectorUnit.compileNanos(version.operations());
        // The count misses the rounds of a long loop within the body, and a machine that is slower than most.
        return points * VectorUnit.savedNanosPerPoint(version.operations()) > cost
                || eagerness * plainNanos() > 2 * cost;
    }

    /** The version whose guards hold, which is made if need be. Null if the body cannot be compiled. */
    private @Nullable CompiledLoop versionFor(LoopRun run, CompileOptions options) {
        for (CompiledLoop version : versions) {
            if (version.describes(run)) {
                return version;
            }
        }
        if (refusal != null || versions.length >= 2 * MANY_VERSIONS) {
            return null;
        }
        try {
            FixedBounds bounds = versions.length < MANY_VERSIONS ? FixedBounds.ALL : FixedBounds.NONE;
            List<CompiledLoop> made = LoopCompiler.compile(form, run, bounds);
            CompiledLoop[] all = Arrays.copyOf(versions, versions.length + made.size());
            System.arraycopy(made.toArray(), 0, all, versions.length, made.size());
            versions = all;
            if (options.printsSteps()) {
                made.forEach(version ->
                        System.err.print("jshmem: the loop at " + sourceLine(run.body()) + ":\n" + version.listing()));
            }
            return made.getFirst();
        } catch (NotCompilableException e) {
            refusal = e;
        } catch (RuntimeException | LinkageError | StackOverflowError e) {
            refusal = NotCompilableException.ofCompiler(e);
        }
        return null;
    }

    private void giveWarning(CompileOptions options) {
        if (warningToGive != null && options.warns()) {
            synchronized (this) {
                String warning = warningToGive;
                warningToGive = null;
                if (warning != null) {
                    Log.warn(warning);
                }
            }
        }
    }

    private void writeAll() {
        for (CompiledLoop version : versions) {
            version.write();
        }
    }

    private String cannotCompile(LoopRun run, NotCompilableException why) {
        return "the loop at " + sourceLine(run.body()) + " cannot be compiled to vector code: " + why.getMessage();
    }
}
