package org.jshmem.runtime;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.checkpoint.CheckpointPe;
import org.jshmem.checkpoint.SaveHistory;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.PredefinedGroups;
import org.jshmem.mailbox.Mailboxes;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.monitoring.CallObserver;
import org.jshmem.monitoring.TimedCall;
import org.jshmem.monitoring.profile.WaitKind;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Port;
import org.jshmem.spml.Spml;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.Waiter;
import org.jshmem.tasks.TaskFarms;
import org.jshmem.topology.PeSite;
import org.jspecify.annotations.Nullable;

/** One PE's runtime: the parts that the public objects share, from start-up to the end. */
public final class PeRuntime {
    private static final String FINISHED = "this PE has left its job: no call may follow the last finish()";

    public final Spml spml;
    public final PeEnvironment environment;
    public final Job job;
    public final Waiter waiter;
    public final MemorySegment memory;
    public final Port defaultPort;
    final Port internalPort;
    public final PredefinedGroups collectives;
    public final CollectiveGroup world;
    public final CallObserver observer;
    public final BlockAllocator blocks;
    public final ElementWaits waits;
    public final Mailboxes mailboxes;
    public final CheckpointPe checkpoints;
    public final TaskFarms tasks;

    /** What libraries keep for this PE, by its class. */
    public final Map<Class<?>, Object> libraryState = new ConcurrentHashMap<>();

    public final List<Runnable> atFinish = new CopyOnWriteArrayList<>();
    private final boolean quietsWait;
    private final Set<Port> contexts = ConcurrentHashMap.newKeySet();
    private volatile boolean open = true;

    private PeRuntime(Spml spml) {
        this.spml = spml;
        this.environment = spml.environment();
        this.job = environment.job();
        this.waiter = environment.waiter();
        this.memory = environment.heap().memory();
        this.defaultPort = spml.open(TrafficClass.DEFAULT);
        this.internalPort = spml.open(TrafficClass.INTERNAL);
        this.collectives = PredefinedGroups.start(spml);
        this.world = collectives.world();
        this.observer = new CallObserver(spml);
        collectives.asyncThreads().observeWaitsWith(() -> observer.waiting(WaitKind.COLLECTIVE));
        this.quietsWait = collectives.shared().size() < world.size();
        this.blocks = new BlockAllocator(this);
        this.waits = new ElementWaits(this);
        SaveHistory saves = new SaveHistory();
        this.tasks = new TaskFarms(environment, internalPort, saves, new PeFarmListener(this));
        this.mailboxes = new Mailboxes(
                spml,
                this::checkOpen,
                () -> observer.waiting(WaitKind.MAILBOX),
                (parts, handler) ->
                        observer.recorder() == null ? handler : new TimedDispatcher(observer, parts, handler));
        this.checkpoints = new CheckpointPe(environment, world, saves, call -> mailboxes.requireDrained(world, call));
    }

    /** Collective. If it throws, it has released what it opened. */
    public static PeRuntime start(
            Job job, Settings settings, PeSite site, Function<Fault, RuntimeException> translator) {
        Spml spml = Spml.start(job, settings, site);
        try {
            PeRuntime pe = new PeRuntime(spml);
            StartupBanner.show(pe);
            pe.waiter.translateWith(translator);
            return pe;
        } catch (RuntimeException e) {
            spml.close();
            throw e;
        }
    }

    public boolean isOpen() {
        return open;
    }

    public void checkOpen() {
        if (!open) {
            poll();
            throw new IllegalStateException(FINISHED);
        }
    }

    /** Lets a loop of failed tests make progress, and end when the job does. */
    void poll() {
        if (open) {
            waiter.poll();
        } else {
            waiter.checkJob();
        }
    }

    public RuntimeException translate(Fault fault) {
        return waiter.translate(fault);
    }

    public Port openContext(int[] worldPes) {
        Port port = spml.open(TrafficClass.CONTEXT, worldPes);
        contexts.add(port);
        return port;
    }

    public void closeContext(Port port, String reason) {
        try {
            quietIfOpen(port);
        } finally {
            port.close(reason);
            contexts.remove(port);
        }
    }

    public void quiet(Port port) {
        try (TimedCall _ = observeQuiet()) {
            port.quiet();
        }
    }

    public void quiet(Port port, int target) {
        try (TimedCall _ = observeQuiet()) {
            port.quiet(target);
        }
    }

    public void quiet(Port port, int[] targets) {
        port.checkOpen();
        for (int target : Checks.notNull("pes", targets)) {
            port.check(target);
        }
        try (TimedCall _ = observeQuiet()) {
            // All data is on its way before the first wait.
            for (int target : targets) {
                port.flush(target);
            }
            for (int target : targets) {
                port.quiet(target);
            }
        }
    }

    /** Completes every context's operations and every pending collective, as is needed before memory goes away. */
    public void quietAll() {
        awaitPendingCalls();
        quietContexts();
    }

    void quietContexts() {
        quiet(defaultPort);
        contexts.forEach(this::quietIfOpen);
    }

    /** Begins a collective call. A handler is refused first, since a pending call may need its drain to end. */
    public void awaitPendingCalls() {
        waiter.checkCollectiveAllowed();
        collectives.asyncThreads().awaitPending();
    }

    /** Collective: leaves the job in good order. */
    public void finish() {
        quietAll();
        try (CallScope _ = world.compound(CollectiveCall.FINISH)) {
            // The check is also the last barrier.
            mailboxes.requireDrained(world, CollectiveCall.FINISH);
        }
        atFinish.forEach(Runnable::run);
        retire();
        try {
            spml.finish();
        } catch (Fault fault) {
            throw translate(fault);
        }
        job.finish();
        tasks.deleteJournals();
    }

    /** Makes every later call throw, so that even a loop with no wait in it ends. */
    public void retire() {
        open = false;
        collectives.asyncThreads().retire();
        checkpoints.releaseFolders();
        blocks.retireAll();
        mailboxes.closeAll(FINISHED);
        contexts.forEach(context -> context.close(FINISHED));
        defaultPort.close(FINISHED);
        internalPort.close(FINISHED);
    }

    /** Releases everything at once, after a failure. */
    public void abandon() {
        retire();
        tasks.closeJournals();
        spml.close();
    }

    private void quietIfOpen(Port port) {
        try {
            quiet(port);
        } catch (IllegalStateException e) {
            // Its own thread may close it at any moment, and has then quieted it.
            if (port.isOpen()) {
                throw e;
            }
        }
    }

    /** Where all heaps are mapped a quiet is one fence, which costs less than a look at the clock. */
    private @Nullable TimedCall observeQuiet() {
        return quietsWait ? observer.waiting(WaitKind.QUIET) : null;
    }
}
