package org.jshmem.spml;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntFunction;
import org.jshmem.bootstrap.Ending;
import org.jshmem.bootstrap.Job;
import org.jshmem.bootstrap.ThreadJobs;
import org.jshmem.mca.Settings;
import org.jshmem.topology.Site;

/** Runs a test body on thread PEs, below the API. The first failure ends the job and is rethrown. */
public final class SpmlJob {
    /** One PE's part. */
    public interface Body {
        void run(Spml spml) throws Exception;
    }

    private SpmlJob() {}

    public static void run(int pes, Map<String, String> settings, Body body) {
        Settings parsed = Settings.of(settings);
        Site site = Site.settle(parsed);
        run(ThreadJobs.create(pes), _ -> job -> Spml.start(job, parsed, site), body);
    }

    /** A barrier that uses no transport. */
    public static void meet(Spml spml) {
        spml.member().job().exchange("");
    }

    /** Collective: the offset of a new symmetric block. */
    public static long allocate(Spml spml, long bytes) {
        long offset = spml.member().heap().symmetric().allocate(bytes, 64);
        meet(spml);
        return offset;
    }

    interface Starter {
        Spml start(Job job);
    }

    static void run(List<Job> jobs, IntFunction<Starter> starters, Body body) {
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
                    job.end(Ending.failure(job.rank(), "PE " + job.rank() + " threw " + e, ""));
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
            jobs.getFirst().end(Ending.failure(-1, "the test ran out of time", ""));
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
