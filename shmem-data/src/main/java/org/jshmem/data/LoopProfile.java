package org.jshmem.data;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jshmem.internal.PeServices;
import org.jshmem.loops.CompileOptions;
import org.jshmem.loops.LoopSite;

/** Tells a monitored PE's profile of its loops. Thread-safe. */
final class LoopProfile {
    /** A site keeps its class from being unloaded, so a program that makes ever new ones must not have all kept. */
    private static final int MAX_SITES = 1000;

    private record NamedLoop(String name, Supplier<String> outcome) {}

    private static final NamedLoop OTHERS = new NamedLoop("other loops", String::new);

    private final PeServices pe;
    private final CompileOptions options;
    private final Map<LoopSite, NamedLoop> known = new ConcurrentHashMap<>();

    LoopProfile(PeServices pe, CompileOptions options) {
        this.pe = pe;
        this.options = options;
    }

    /** Begins a run, and returns what ends it. */
    Runnable begin(LoopSite site, Object body, long points) {
        NamedLoop loop = known.get(site);
        if (loop == null) {
            loop = known.size() < MAX_SITES ? known.computeIfAbsent(site, _ -> name(site, body)) : OTHERS;
        }
        return pe.timeLoop(loop.name, points, loop.outcome);
    }

    private NamedLoop name(LoopSite site, Object body) {
        if (body instanceof CombineBody combine && !combine.isCompilable()) {
            return new NamedLoop("the loop of combine", () -> "not compiled: its function is not a Grid.PointOperator");
        }
        return new NamedLoop("the loop " + PeLoops.where(site, body), () -> site.outcome(options));
    }
}
