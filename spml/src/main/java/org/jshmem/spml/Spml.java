package org.jshmem.spml;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jshmem.bootstrap.job.Job;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Log;
import org.jshmem.memheap.HeapFiles;
import org.jshmem.memheap.HeapMapping;
import org.jshmem.memheap.PeHeap;
import org.jshmem.memheap.SharedHeapMappings;
import org.jshmem.spml.TransportSelection.Route;
import org.jshmem.topology.PeSite;
import org.jspecify.annotations.Nullable;

/** One PE's heap and its way to every other PE's. Thread-safe. */
public final class Spml {
    private final PeEnvironment me;
    private final List<Route> routes;
    private final List<Transport> transports;
    private final List<Interposer.OpenInterposer> interposers = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    private Spml(PeEnvironment me, List<Route> routes) {
        this.me = me;
        this.routes = routes;
        this.transports = routes.stream().map(Route::transport).distinct().toList();
    }

    /**
     * Collective: creates the heap and chooses transports. Call it on the thread that will run the program. If it
     * throws, it has released what it opened, and the caller ends the job.
     */
    public static Spml start(Job job, Settings settings, PeSite site) {
        return job.runFewPesAtATime(() ->
                start(job, settings, site, ServiceLoader.load(TransportComponent.class, Spml.class.getClassLoader())));
    }

    static Spml start(Job job, Settings settings, PeSite site, Iterable<TransportComponent> installed) {
        Log log = SpmlSettings.FRAMEWORK.log(settings, "PE " + job.rank());
        List<Interposer> enabled = enabledInterposers(settings, log);
        List<TransportComponent> admitted = SpmlSettings.FRAMEWORK.admit(installed, settings, log);
        PeEnvironment me = prepare(job, settings, site);
        Spml spml = null;
        try {
            spml = new Spml(me, TransportSelection.choose(me, admitted, log));
            me.heap().unlink();
            for (Interposer interposer : enabled) {
                spml.interposers.add(interposer.open(
                        me, spml.routes.stream().map(Route::name).toList()));
            }
            return spml;
        } catch (RuntimeException | Error e) {
            if (spml != null) {
                spml.close();
            }
            me.heap().close();
            throw e;
        }
    }

    private static PeEnvironment prepare(Job job, Settings settings, PeSite site) {
        if (job.ownsProcess() || job.rank() == 0) {
            HeapFiles.sweep(settings);
        }
        if (job.rank() == 0) {
            settings.warning().ifPresent(Log::warn);
        }
        Duration patience = settings.get(SpmlSettings.STALL_TIMEOUT);
        job.watchExchanges(patience);
        SiteExchange sites = SiteExchange.take(job, settings, site);
        StallReporter stallReporter = new StallReporter(job, patience);
        job.onInquiry(stallReporter::activity);
        SharedHeapMappings mappings = (SharedHeapMappings)
                job.colocated().computeIfAbsent(SharedHeapMappings.class, _ -> new SharedHeapMappings());
        PeHeap heap = PeHeap.create(
                settings,
                sites.symmetricBytes(settings, job.rank() == 0),
                sites.pesSharingMemory(job.rank()),
                mappings);
        return new PeEnvironment(
                job, settings, sites.sites(), heap, new Waiter(job, sites.crowded(job.rank()), stallReporter));
    }

    private static List<Interposer> enabledInterposers(Settings settings, Log log) {
        List<Interposer> enabled = new ArrayList<>();
        for (Interposer interposer : ServiceLoader.load(Interposer.class, Spml.class.getClassLoader())) {
            int priority = interposer.priority(settings);
            if (priority < 0) {
                log.say(interposer.name() + " declines");
            } else {
                log.say(interposer.name() + " is selected with priority " + priority
                        + ", and wraps the winners of a selection without it");
                enabled.add(interposer);
            }
        }
        return enabled;
    }

    public PeEnvironment environment() {
        return me;
    }

    /** The name of the transport that reaches a PE. */
    public String transport(int worldPe) {
        return routes.get(worldPe).name();
    }

    /** A PE's heap if it is mapped into this JVM, whether or not traffic is monitored. Both ends see it alike. */
    public Optional<HeapMapping> mapping(int worldPe) {
        return routes.get(worldPe).transport().mapping(worldPe);
    }

    /** The open interposers: none unless traffic is monitored. */
    public List<Interposer.OpenInterposer> interposers() {
        return List.copyOf(interposers);
    }

    /** A new port to all PEs. */
    public Port open(TrafficClass traffic) {
        return open(traffic, IntStream.range(0, me.size()).toArray());
    }

    /** A new port whose PE {@code i} is {@code worldPes[i]}. It keeps the array. */
    public Port open(TrafficClass traffic, int[] worldPes) {
        IdentityHashMap<Transport, Endpoint> endpoints = new IdentityHashMap<>();
        @Nullable MemorySegment[] direct = new MemorySegment[worldPes.length];
        WordCounter counter = interposers.size() == 1 ? interposers.getFirst().wordCounter(traffic) : null;
        Endpoint[] byPe = new Endpoint[worldPes.length];
        for (int pe = 0; pe < worldPes.length; pe++) {
            byPe[pe] = endpoints.computeIfAbsent(routes.get(worldPes[pe]).transport(), t -> endpoint(t, traffic));
            if (interposers.isEmpty() || counter != null) {
                direct[pe] = mapping(worldPes[pe]).map(HeapMapping::memory).orElse(null);
            }
        }
        return new Port(worldPes, direct, counter, byPe, List.copyOf(endpoints.values()));
    }

    /**
     * Collective, after the job's last barrier: closes once every PE has left that barrier. Until then a slower PE may
     * still need this one's messages or memory.
     */
    public void finish() {
        try {
            transports.forEach(Transport::expectClose);
            me.job().exchange("");
        } finally {
            close();
        }
    }

    /** Closes at once, as after a failure. */
    public void close() {
        if (closed.compareAndSet(false, true)) {
            me.waiter().close();
            try {
                transports.forEach(Transport::close);
                interposers.forEach(Interposer.OpenInterposer::close);
            } finally {
                me.heap().close();
            }
        }
    }

    private Endpoint endpoint(Transport transport, TrafficClass traffic) {
        Endpoint endpoint = transport.endpoint(traffic);
        for (Interposer.OpenInterposer interposer : interposers) {
            endpoint = interposer.wrap(endpoint, traffic);
        }
        return endpoint;
    }
}
