package org.jshmem;

import java.util.List;
import java.util.Map;
import org.jshmem.bootstrap.job.Bootstrap;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.checkpoint.SaveSignal;
import org.jshmem.mca.Setting;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.runtime.PeRuntime;
import org.jshmem.topology.PeSite;
import org.jspecify.annotations.Nullable;

/**
 * Joins jobs for {@code run} and {@code init}. Those two nest and take no handle, so this class keeps the current PE in
 * static fields.
 */
final class JobStartup {
    /** A thread PE, for its own thread and those that it starts. */
    private static final InheritableThreadLocal<@Nullable Shmem> OF_THREAD = new InheritableThreadLocal<>();

    /** The PE that this whole JVM is. */
    private static volatile @Nullable Shmem ofJvm;

    /** This JVM's part of a job that has not started yet. */
    record JoinedJob(List<Job> jobs, Settings settings, PeSite site) {}

    private JobStartup() {}

    static @Nullable Shmem current() {
        Shmem shmem = OF_THREAD.get();
        if (shmem == null || !shmem.pe.isOpen()) {
            shmem = ofJvm;
        }
        return shmem != null && shmem.pe.isOpen() ? shmem : null;
    }

    static void bindToThread(Shmem shmem) {
        OF_THREAD.set(shmem);
    }

    static synchronized Shmem init(Map<String, String> explicit) {
        Shmem outer = current();
        if (outer != null) {
            return nest(outer, explicit);
        }
        JoinedJob joined = join(explicit);
        if (joined.jobs().size() > 1) {
            throw new IllegalStateException("init() makes this JVM one PE, but shmem_pes is "
                    + joined.jobs().size() + ". Use Shmem.run for PEs that are threads, or start the program with"
                    + " 'jshmem run -n " + joined.jobs().size() + "'.");
        }
        Shmem shmem = startOnlyPe(joined);
        if (shmem.pe.job.ownsProcess()) {
            reportUncaught(shmem);
        }
        return shmem;
    }

    static void run(Map<String, String> explicit, Shmem.Program program) {
        Shmem outer = current();
        if (outer != null && (explicit.isEmpty() || outer.pe.job.ownsProcess())) {
            runOn(nest(outer, explicit), program);
            return;
        }
        JoinedJob joined = join(explicit);
        if (joined.jobs().getFirst().ownsProcess()) {
            runOn(startOnlyPe(joined), program);
        } else {
            new ThreadPes(joined, program).run();
        }
    }

    private static JoinedJob join(Map<String, String> explicit) {
        try {
            Settings settings = Settings.load(explicit, "the builder");
            SaveSignal.listen();
            PeSite site = PeSite.settle(settings);
            return new JoinedJob(Bootstrap.join(settings), settings, site);
        } catch (Fault fault) {
            throw FaultTranslator.translate(fault, null);
        }
    }

    private static Shmem startOnlyPe(JoinedJob joined) {
        Job job = joined.jobs().getFirst();
        try {
            Shmem shmem = new Shmem(PeRuntime.start(
                    job, joined.settings(), joined.site(), fault -> FaultTranslator.translate(fault, job)));
            ofJvm = shmem;
            return shmem;
        } catch (Fault fault) {
            var _ = FaultTranslator.leave(
                    job, FaultTranslator.refused(job.rank(), joined.site().hostName(), fault));
            throw FaultTranslator.translate(fault, job);
        }
    }

    private static Shmem nest(Shmem outer, Map<String, String> explicit) {
        Settings inForce = outer.pe.environment.settings();
        Settings asked = inForce.with(explicit, "the builder");
        for (Setting<?> setting : inForce.all()) {
            if (explicit.containsKey(setting.name()) && !inForce.get(setting).equals(asked.get(setting))) {
                throw new IllegalStateException("this PE has already joined a job, so the setting " + setting.name()
                        + " cannot change. Set it on the outermost run or init.");
            }
        }
        outer.nest();
        return outer;
    }

    private static void runOn(Shmem shmem, Shmem.Program program) {
        try {
            program.run(shmem);
            shmem.finishRun();
        } catch (Exception | Error failure) {
            if (failure instanceof FaultTranslator.ThreadPeExit exit) {
                throw exit;
            }
            JobEnding ending = fail(shmem, failure);
            throw ThreadPes.thrownByRun(ending, failure);
        }
    }

    /** Without this, a failure would show as an exit with no finish(), beside a stack trace from every survivor. */
    private static void reportUncaught(Shmem shmem) {
        Thread thread = Thread.currentThread();
        Thread.UncaughtExceptionHandler earlier = thread.getUncaughtExceptionHandler();
        thread.setUncaughtExceptionHandler((dying, failure) -> {
            if (shmem.pe.isOpen() || shmem.pe.job.ending() != null) {
                fail(shmem, failure);
            } else {
                earlier.uncaughtException(dying, failure);
            }
        });
    }

    /** Returns only if the PE is not a process. */
    private static JobEnding fail(Shmem shmem, Throwable failure) {
        PeRuntime pe = shmem.pe;
        JobEnding ending =
                FaultTranslator.thrown(pe.job.rank(), pe.environment.site().hostName(), failure);
        if (pe.job.ownsProcess() && !pe.isOpen() && pe.job.ending() == null) {
            // The program called finish() itself and then threw: there is no job left to end.
            return ending;
        }
        var _ = FaultTranslator.leave(pe.job, ending);
        pe.abandon();
        return ending;
    }
}
