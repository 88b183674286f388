package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jshmem.bootstrap.Job;
import org.jshmem.collectives.Call;
import org.jshmem.collectives.Collectives;
import org.jshmem.collectives.Group;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Settings;
import org.jshmem.monitoring.Span;
import org.jshmem.monitoring.Watch;
import org.jshmem.monitoring.profile.Wait;
import org.jshmem.spml.Member;
import org.jshmem.spml.Port;
import org.jshmem.spml.Spml;
import org.jshmem.spml.Traffic;
import org.jshmem.spml.Waiting;
import org.jshmem.topology.Site;
import org.jspecify.annotations.Nullable;

/** One PE's runtime: the parts that the public objects share, from start-up to the end. */
final class Pe {
    private static final String FINISHED = "this PE has left its job: no call may follow the last finish()";

    final Spml spml;
    final Member member;
    final Job job;
    final Waiting waiting;
    final MemorySegment memory;
    final Port defaultPort;
    final Port internalPort;
    final Collectives collectives;
    final Group world;
    final Watch observer;
    final Blocks blocks;
    final Waits waits;
    private final boolean quietsWait;
    private final Set<Port> contexts = ConcurrentHashMap.newKeySet();
    private volatile boolean open = true;

    private Pe(Spml spml) {
        this.spml = spml;
        this.member = spml.member();
        this.job = member.job();
        this.waiting = member.waiting();
        this.memory = member.heap().memory();
        this.defaultPort = spml.open(Traffic.DEFAULT);
        this.internalPort = spml.open(Traffic.INTERNAL);
        this.collectives = Collectives.start(spml);
        this.world = collectives.world();
        this.observer = new Watch(spml);
        this.quietsWait = collectives.shared().size() < world.size();
        this.blocks = new Blocks(this);
        this.waits = new Waits(this);
    }

    /** Collective. If it throws, it has released what it opened. */
    static Pe start(Job job, Settings settings, Site site, Function<Fault, RuntimeException> translator) {
        Spml spml = Spml.start(job, settings, site);
        try {
            Pe pe = new Pe(spml);
            Banner.show(pe);
            pe.waiting.translateWith(translator);
            return pe;
        } catch (RuntimeException e) {
            spml.close();
            throw e;
        }
    }

    boolean isOpen() {
        return open;
    }

    void checkOpen() {
        if (!open) {
            poll();
            throw new IllegalStateException(FINISHED);
        }
    }

    /** Lets a loop of failed tests make progress, and end when the job does. */
    void poll() {
        if (open) {
            waiting.poll();
        } else {
            waiting.checkJob();
        }
    }

    RuntimeException translate(Fault fault) {
        return waiting.translate(fault);
    }

    Port openContext(int[] worldPes) {
        Port port = spml.open(Traffic.CONTEXT, worldPes);
        contexts.add(port);
        return port;
    }

    void closeContext(Port port, String reason) {
        try {
            quietIfOpen(port);
        } finally {
            port.close(reason);
            contexts.remove(port);
        }
    }

    void quiet(Port port) {
        try (Span _ = observeQuiet()) {
            port.quiet();
        }
    }

    void quiet(Port port, int target) {
        try (Span _ = observeQuiet()) {
            port.quiet(target);
        }
    }

    void quiet(Port port, int[] targets) {
        port.checkOpen();
        for (int target : Checks.notNull("pes", targets)) {
            port.check(target);
        }
        try (Span _ = observeQuiet()) {
            // All data is on its way before the first wait.
            for (int target : targets) {
                port.flush(target);
            }
            for (int target : targets) {
                port.quiet(target);
            }
        }
    }

    /** Completes every context's operations, as is needed before memory goes away. */
    void quietAll() {
        quiet(defaultPort);
        contexts.forEach(this::quietIfOpen);
    }

    /** Collective: leaves the job in good order. */
    void finish() {
        quietAll();
        world.sync(Call.FINISH);
        retire();
        try {
            spml.finish();
        } catch (Fault fault) {
            throw translate(fault);
        }
        job.finish();
    }

    /** Makes every later call throw, so that even a loop with no wait in it ends. */
    void retire() {
        open = false;
        blocks.retireAll();
        contexts.forEach(context -> context.close(FINISHED));
        defaultPort.close(FINISHED);
        internalPort.close(FINISHED);
    }

    /** Releases everything at once, after a failure. */
    void abandon() {
        retire();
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
    private @Nullable Span observeQuiet() {
        return quietsWait ? observer.waiting(Wait.QUIET) : null;
    }
}
