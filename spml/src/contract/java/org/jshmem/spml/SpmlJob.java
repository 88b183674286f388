package org.jshmem.spml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.threads.ThreadJobState;
import org.jshmem.mca.Settings;
import org.jshmem.topology.PeSite;

/** Runs a test body on thread PEs, below the API. The first failure ends the job and is rethrown. */
public final class SpmlJob {
    /** One PE's part. */
    public interface SpmlBody {
        void run(Spml spml) throws Exception;
    }

    private SpmlJob() {}

    public static void run(int pes, Map<String, String> settings, SpmlBody body) {
        Settings parsed = Settings.of(settings);
        PeSite site = PeSite.settle(parsed);
        run(ThreadJobState.create(pes), _ -> job -> Spml.start(job, parsed, site), body);
    }

    /** A barrier that uses no transport. */
    public static void meet(Spml spml) {
        spml.environment().job().exchange("");
    }

    /** Collective: the offset of a new symmetric block. */
    public static long allocate(Spml spml, long bytes) {
        long offset = spml.environment().heap().symmetric().allocate(bytes, 64);
        meet(spml);
        return offset;
    }

    interface SpmlStarter {
        Spml start(Job job);
    }

    static void run(List<Job> jobs, IntFunction<SpmlStarter> starters, SpmlBody body) {
        ConcurrentLinkedQueue<Throwable> failures = new ConcurrentLinkedQueue<>();
        List<Thread> threads = new ArrayList<>();
        for (Job job : jobs) {
            threads.add(Thread.ofPlatform().daemon().name("PE " + job.rank()).start(() -> {
                Spml spml = null;
                try {
                    spml = starters.apply(job.rank()).start(job);
                    body.run(spml);
                    meet(spml);
                    spml.finish();
                } catch (Throwable e) {
                    failures.add(e);
                    job.end(JobEnding.failure(job.rank(), "PE " + job.rank() + " threw " + e, ""));
                    if (spml != null) {
                        spml.close();
                    }
                }
            }));
        }
        try {
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            jobs.getFirst().end(JobEnding.failure(-1, "the test ran out of time", ""));
            throw new AssertionError("the job hung", e);
        }
        switch (failures.peek()) {
            case null -> {}
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case Throwable e -> throw new AssertionError(e);
        }
    }
}
