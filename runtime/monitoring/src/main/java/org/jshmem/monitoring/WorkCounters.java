package org.jshmem.monitoring;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;

/** The live counters of one phase's loops and handlers. Thread-safe. */
final class WorkCounters {
    static final int MAX_NAMES = 1000;

    private record WorkSums(WorkKind kind, Supplier<String> outcome, AtomicLong items, AtomicLong nanos) {}

    private final Map<String, WorkSums> byName = new ConcurrentHashMap<>();

    /** The outcome is asked for when the counters are read, since a loop is compiled only after some runs. */
    void add(WorkKind kind, String name, Supplier<String> outcome, long items, long nanos) {
        WorkSums sums = byName.get(name);
        if (sums == null) {
            sums = byName.size() < MAX_NAMES
                    ? create(kind, name, outcome)
                    : create(kind, kind == WorkKind.LOOP ? "other loops" : "other handlers", String::new);
        }
        sums.items.addAndGet(items);
        sums.nanos.addAndGet(nanos);
    }

    List<WorkTotal> read() {
        return byName.entrySet().stream()
                .map(entry -> total(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparing(WorkTotal::name))
                .toList();
    }

    private WorkSums create(WorkKind kind, String name, Supplier<String> outcome) {
        return byName.computeIfAbsent(name, _ -> new WorkSums(kind, outcome, new AtomicLong(), new AtomicLong()));
    }

    private static WorkTotal total(String name, WorkSums sums) {
        return new WorkTotal(sums.kind, name, sums.items.get(), sums.nanos.get(), sums.outcome.get());
    }
}
