package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.bootstrap.Job;
import org.jshmem.collectives.Call;
import org.jshmem.collectives.Collectives;
import org.jshmem.collectives.Group;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Settings;
import org.jshmem.monitoring.Span;
import org.jshmem.spml.Member;
import org.jshmem.spml.Port;
import org.jshmem.spml.Spml;
import org.jshmem.spml.Traffic;
import org.jshmem.spml.Waiting;
import org.jshmem.topology.Site;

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
    final Observer observer;
    final Blocks blocks;
    final Waits waits;
    final Set<Context> contexts = ConcurrentHashMap.newKeySet();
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
        this.observer = new Observer(spml, collectives);
        this.blocks = new Blocks(this);
        this.waits = new Waits(this);
    }

    /** Collective. If it throws, it has released what it opened. */
    static Pe start(Job job, Settings settings, Site site) {
        Spml spml = Spml.start(job, settings, site);
        try {
            Pe pe = new Pe(spml);
            Banner.show(pe);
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
        try {
            if (open) {
                waiting.poll();
            } else {
                waiting.checkJob();
            }
        } catch (Fault fault) {
            throw translate(fault);
        }
    }

    ShmemException translate(Fault fault) {
        return Endings.translate(fault, job);
    }

    void quiet(Port port) {
        try (Span _ = observer.quiet()) {
            port.quiet();
        } catch (Fault fault) {
            throw translate(fault);
        }
    }

    void quiet(Port port, int target) {
        try (Span _ = observer.quiet()) {
            port.quiet(target);
        } catch (Fault fault) {
            throw translate(fault);
        }
    }

    void quiet(Port port, int[] targets) {
        port.checkOpen();
        for (int target : Checks.notNull("pes", targets)) {
            port.check(target);
        }
        try (Span _ = observer.quiet()) {
            // All data is on its way before the first wait.
            for (int target : targets) {
                port.flush(target);
            }
            for (int target : targets) {
                port.quiet(target);
            }
        } catch (Fault fault) {
            throw translate(fault);
        }
    }

    /** Completes every context's operations, as is needed before memory goes away. */
    void quietAll() {
        quiet(defaultPort);
        contexts.forEach(Context::quietIfOpen);
    }

    /** Collective: leaves the job in good order. */
    void finish() {
        quietAll();
        try {
            try (Span _ = observer.onWorld(Call.FINISH)) {
                world.sync(Call.FINISH);
            }
            retire();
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
        contexts.forEach(context -> context.port.close(FINISHED));
        defaultPort.close(FINISHED);
        internalPort.close(FINISHED);
    }

    /** Releases everything at once, after a failure. */
    void abandon() {
        retire();
        spml.close();
    }
}
