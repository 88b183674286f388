package org.jshmem.spml;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.mca.errors.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Paces one PE's waits: spin, then yield, then park, driving the transports all the while. Every wait has this form:
 *
 * <pre>
 * for (long state = Waiter.START; !done(); ) {
 *     state = waiter.idle(state, reason, a, b);
 * }
 * </pre>
 *
 * The caller only passes the state on. For the first few turns it is their count. After that it is the time at which
 * they ended, from which the length of the wait follows. Times start above the highest count, so the two never mix.
 */
public final class Waiter {
    public static final long START = 0;

    private static final long SPINS_WITHOUT_POLLING = 128;
    private static final long SPIN_NANOS = 50_000;
    private static final long YIELD_NANOS = 2_000_000;
    private static final long MIN_PARK_NANOS = 20_000;
    private static final long MAX_PARK_NANOS = 4_000_000;
    private static final long PARK_DIVISOR = 16;
    private static final long THREADS_PER_SLOWDOWN = 32;
    private static final long SLEEP_NANOS_PER_THREAD = 100_000;
    private static final long MAX_SLEEP_NANOS = 1_000_000_000;
    private static final int POLLS_PER_NAP = 1024;

    private final Job job;
    private final boolean crowded;
    private final long slowdown;
    private final long maxParkNanos;
    private final StallReporter stallReporter;
    private final YieldStatistics yields = new YieldStatistics();
    private final long origin = System.nanoTime() - SPINS_WITHOUT_POLLING - 1;
    private final RestrictedThreads restrictedThreads = new RestrictedThreads();
    private final JournaledThreads journaledThreads = new JournaledThreads();
    private volatile TransportProgress[] transports = {};
    private volatile Function<Fault, RuntimeException> translator = fault -> fault;
    private volatile @Nullable MailboxProgress mailboxes;
    private volatile boolean closed;
    private volatile long spinsWithoutPolling;
    private volatile long lastTraffic;
    private volatile @Nullable Thread sleeper;

    Waiter(Job job, boolean crowded, StallReporter stallReporter) {
        this.job = job;
        this.crowded = crowded;
        // A thousand PEs that each woke every few milliseconds would leave no CPU for the one that has work.
        long sharing = job.ownsProcess() ? 1 : job.size() / Runtime.getRuntime().availableProcessors();
        this.slowdown = Math.clamp(sharing / THREADS_PER_SLOWDOWN, 1, PARK_DIVISOR);
        this.maxParkNanos = slowdown * MAX_PARK_NANOS;
        this.stallReporter = stallReporter;
        this.spinsWithoutPolling = crowded ? 0 : SPINS_WITHOUT_POLLING;
    }

    /** Whether this PE's CPUs have more PEs than they can run at once. */
    public boolean crowded() {
        return crowded;
    }

    /** How many times longer than usual pauses may be. It is 1 unless there are dozens of PE threads for each CPU. */
    public long slowdown() {
        return slowdown;
    }

    /**
     * The longest pause between two looks after so long a wait. Where hundreds of PEs are threads it grows with the
     * wait, so that however slow the machine is, they come to leave time for the one that has work.
     */
    public long longestPause(long usualNanos, long waitedNanos) {
        return Math.clamp(waitedNanos / 8, usualNanos, slowdown * usualNanos);
    }

    /** The longest that a thread of this PE should sleep between two looks at what it waits for. */
    public long maxParkNanos() {
        return maxParkNanos;
    }

    /** Gives faults their public form from here on. Until the API has called this, they are thrown as they are. */
    public void translateWith(Function<Fault, RuntimeException> translator) {
        this.translator = translator;
    }

    /** What to throw for a fault that arises while the program runs. */
    public RuntimeException translate(Fault fault) {
        return translator.apply(fault);
    }

    public Fault interruption(WaitReason reason, long a, long b) {
        return new Fault(
                Fault.FaultKind.INTERRUPTED,
                "PE " + job.rank() + " was interrupted while it waited for " + reason.describe(a, b));
    }

    /** Lets stall reports speak of collective calls. */
    public void reportCollectives(CollectiveStatus status) {
        stallReporter.reportCollectives(status);
    }

    /** Makes every wait poll this transport from now on. */
    public synchronized void addTransport(TransportProgress transport) {
        TransportProgress[] more = Arrays.copyOf(transports, transports.length + 1);
        more[transports.length] = transport;
        transports = more;
        spinsWithoutPolling = 0;
    }

    /** Makes waits and tests serve the PE's mailboxes. */
    public void serve(MailboxProgress progress) {
        mailboxes = progress;
    }

    public RestrictedThreads restrictedThreads() {
        return restrictedThreads;
    }

    public JournaledThreads journaledThreads() {
        return journaledThreads;
    }

    /** Throws in a mailbox's handler, and on one of the {@link #restrictedThreads}. */
    public void checkCollectiveAllowed() {
        checkNotInHandler("make a collective call");
        String function = restrictedThreads.current();
        if (function != null) {
            throw new IllegalStateException(function + " may not make a collective call");
        }
    }

    /** Throws in a mailbox's handler. The action completes "may not". */
    public void checkNotInHandler(String action) {
        MailboxProgress progress = mailboxes;
        if (progress != null && progress.isInHandler()) {
            throw new IllegalStateException("a mailbox's handler may send, but may not " + action);
        }
    }

    /**
     * Lets a little time pass, and returns the state for the next call. It throws a {@linkplain #translate translated}
     * fault when the job has ended or the thread is interrupted; the interrupt stays set.
     */
    public long idle(long state, WaitReason reason, long a, long b) {
        if (state < spinsWithoutPolling) {
            Thread.onSpinWait();
            return state + 1;
        }
        return idleSlowPath(state, reason, a, b);
    }

    /**
     * As {@link #idle}, for a thread that the transport will wake. It does not poll, and the more threads wait, the
     * longer it sleeps before it looks for a failure, so that waiting threads cost no more than a few do.
     */
    public long sleep(long state, int waitingThreads, WaitReason reason, long a, long b) {
        long now = System.nanoTime() - origin;
        long start = state > SPINS_WITHOUT_POLLING ? state : now;
        check(now - start, reason, a, b);
        handOver();
        nap(Math.clamp(waitingThreads * SLEEP_NANOS_PER_THREAD, maxParkNanos, MAX_SLEEP_NANOS));
        return start;
    }

    /** What a test that found nothing does instead of waiting, so that a loop of tests makes progress and can end. */
    public void poll() {
        checkJob();
        boolean moved = pollTransports();
        moved |= serveMailboxes();
        if (Thread.currentThread().isVirtual() && ThreadLocalRandom.current().nextInt(POLLS_PER_NAP) == 0) {
            // A virtual thread in a loop of tests keeps its carrier unless it parks now and then. Choosing the turns at
            // random saves keeping a count for each thread.
            nap(MIN_PARK_NANOS);
        } else if (!moved && crowded) {
            Thread.yield();
        }
    }

    /** Keeps a thread that blocks by other means in stall reports. Call it several times a second. */
    public void noticeWait(long waitedNanos, WaitReason reason) {
        stallReporter.notice(waitedNanos, reason, 0, 0);
    }

    /** Throws if the job has ended early. */
    public void checkJob() {
        JobEnding ending = job.ending();
        if (ending != null) {
            throw translate(ending.toFault());
        }
    }

    /** Ends the latest sleeper's nap, because data has arrived. Any others wake by themselves soon after. */
    public void wake() {
        Thread latest = sleeper;
        MailboxProgress progress = mailboxes;
        if (latest != null) {
            LockSupport.unpark(latest);
        } else if (progress != null) {
            progress.wakeRelays();
        }
    }

    /** Parks despite a pending interrupt, which would end every nap at once. The interrupt stays set. */
    public static void nap(long nanos) {
        boolean interrupted = Thread.interrupted();
        if (interrupted) {
            // An interrupt also leaves a permit, which only a park takes away.
            LockSupport.parkNanos(1);
        }
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends the waits of threads that outlive their PE. */
    void close() {
        closed = true;
    }

    private long idleSlowPath(long state, WaitReason reason, long a, long b) {
        boolean moved = pollTransports();
        moved |= !reason.endsByItself() && serveMailboxes();
        long now = System.nanoTime() - origin;
        long start = state > SPINS_WITHOUT_POLLING ? state : now;
        long waited = now - start;
        if (waited >= SPIN_NANOS) {
            check(waited, reason, a, b);
        }
        if (moved) {
            lastTraffic = now;
            return start;
        }
        // A virtual thread's yield may not free its carrier, so it must come to park whatever traffic goes by.
        // Nor can hundreds of PE threads afford to start their pacing again at each message.
        boolean virtual = Thread.currentThread().isVirtual();
        long silence = virtual || slowdown > 1 ? waited : Math.min(waited, now - lastTraffic);
        if (silence < SPIN_NANOS && !crowded && !yields.isSharingCpu() && !virtual) {
            Thread.onSpinWait();
        } else if (silence < YIELD_NANOS / slowdown && yields.favoursYielding(now)) {
            Thread.yield();
            yields.note(now, System.nanoTime() - origin);
        } else {
            park(Math.clamp(
                    silence / PARK_DIVISOR * slowdown,
                    MIN_PARK_NANOS * slowdown * slowdown,
                    longestPause(maxParkNanos, waited)));
        }
        return start;
    }

    private void check(long waited, WaitReason reason, long a, long b) {
        checkJob();
        if (closed) {
            throw new IllegalStateException(
                    "this PE left its job while the thread waited: join threads before finish()");
        }
        if (Thread.currentThread().isInterrupted() && !reason.endsByItself()) {
            reason.onInterrupt(this, a, b);
        }
        stallReporter.notice(waited, reason, a, b);
        if (waited >= YIELD_NANOS) {
            // Not only before sleeping: peers' traffic can keep a wait awake for ever.
            reason.check(a, b);
        }
    }

    private boolean pollTransports() {
        boolean moved = false;
        for (TransportProgress transport : transports) {
            moved |= transport.poll();
        }
        return moved;
    }

    private boolean serveMailboxes() {
        MailboxProgress progress = mailboxes;
        return progress != null && progress.serve();
    }

    private void park(long nanos) {
        sleeper = Thread.currentThread();
        handOver();
        nap(nanos);
        sleeper = null;
    }

    private void handOver() {
        for (TransportProgress transport : transports) {
            transport.handOver();
        }
    }
}
