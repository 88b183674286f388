package org.jshmem.bootstrap.threads;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Phaser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jshmem.bootstrap.hub.ActivityInquiry;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.bootstrap.job.ProgramThreads;
import org.jshmem.mca.errors.Log;
import org.jshmem.net.JobSecret;
import org.jspecify.annotations.Nullable;

/** What the PEs of one JVM share when they are threads. Whoever runs them shows the user the job's ending. */
public final class ThreadJobState {
    private static final long STALL_REPORT_GAP = ActivityInquiry.GAP.toNanos();

    private final List<ThreadJob> jobs = new ArrayList<>();
    private final JobSecret secret = JobSecret.random();
    private final ConcurrentMap<Object, Object> colocated = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable JobEnding> ending = new AtomicReference<>();
    private final AtomicLong lastStallReport = new AtomicLong(System.nanoTime() - STALL_REPORT_GAP);
    private final Semaphore turns = new Semaphore(Runtime.getRuntime().availableProcessors());
    private final String[] offered;
    private final Phaser round;
    private volatile List<String> agreed = List.of();

    /** How the PEs read the exchange under way; they all give the same. */
    private volatile Function<List<String>, ?> reader = values -> values;

    /** What the reader made of {@link #agreed}, or null if it threw. */
    private volatile @Nullable Object reading;

    private ThreadJobState(int size) {
        offered = new String[size];
        round = new Phaser(size) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                agreed = List.of(offered);
                // The last PE to arrive reads for all, while they sleep.
                try {
                    reading = reader.apply(agreed);
                } catch (RuntimeException _) {
                    reading = null;
                }
                return false;
            }
        };
    }

    /** A new job's PEs, by rank. */
    public static List<Job> create(int size) {
        ThreadJobState state = new ThreadJobState(size);
        for (int rank = 0; rank < size; rank++) {
            state.jobs.add(state.new ThreadJob(rank));
        }
        ProgramThreads.of(state.jobs.getFirst()).addCurrent();
        return List.copyOf(state.jobs);
    }

    private void reportStall(String reason) {
        // Each PE takes a while to answer, so ask them all at once.
        List<CompletableFuture<String>> answers = jobs.stream()
                .map(job -> CompletableFuture.supplyAsync(() -> job.activity.get(), Thread::startVirtualThread))
                .toList();
        Log.warn(ActivityInquiry.report(
                reason, answers.stream().map(CompletableFuture::join).toList()));
    }

    private final class ThreadJob implements Job {
        private final int rank;
        private volatile Supplier<String> activity = () -> "starting up";

        private volatile boolean hasTurn;

        ThreadJob(int rank) {
            this.rank = rank;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return offered.length;
        }

        @Override
        public boolean ownsProcess() {
            return false;
        }

        @Override
        public JobSecret secret() {
            return secret;
        }

        @Override
        public List<String> exchange(String value) {
            return exchange(value, values -> values);
        }

        @Override
        @SuppressWarnings("unchecked") // All PEs give one exchange the same reader.
        public <T> T exchange(String value, Function<List<String>, T> ownReader) {
            offered[rank] = value;
            reader = ownReader;
            boolean hadTurn = hasTurn;
            setTurn(false);
            round.arriveAndAwaitAdvance();
            setTurn(hadTurn);
            JobEnding cause = ending.get();
            if (cause != null) {
                throw cause.toFault();
            }
            // A reader that threw runs again, so that each PE gets an exception of its own.
            return reading != null ? (T) reading : ownReader.apply(agreed);
        }

        @Override
        public <T> T runFewPesAtATime(Supplier<T> work) {
            setTurn(true);
            try {
                return work.get();
            } finally {
                setTurn(false);
            }
        }

        private void setTurn(boolean wanted) {
            if (wanted && !hasTurn) {
                turns.acquireUninterruptibly();
            } else if (!wanted && hasTurn) {
                turns.release();
            }
            hasTurn = wanted;
        }

        @Override
        public @Nullable JobEnding ending() {
            return ending.get();
        }

        @Override
        public void end(JobEnding cause) {
            ending.compareAndSet(null, cause);
            round.forceTermination();
        }

        @Override
        public void finish() {
            activity = () -> "finished";
        }

        @Override
        public void onInquiry(Supplier<String> activity) {
            this.activity = activity;
        }

        @Override
        public void reportStall(String reason) {
            long last = lastStallReport.get();
            long now = System.nanoTime();
            if (now - last >= STALL_REPORT_GAP && lastStallReport.compareAndSet(last, now)) {
                // The caller is one of the waiters that must answer.
                Thread.startVirtualThread(() -> ThreadJobState.this.reportStall(reason));
            }
        }

        @Override
        public ConcurrentMap<Object, Object> colocated() {
            return colocated;
        }
    }
}
