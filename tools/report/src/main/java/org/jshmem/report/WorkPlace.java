package org.jshmem.report;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.WorkKind;
import org.jshmem.monitoring.profile.WorkTotal;

/** Where a PE's time goes while it does not wait. */
enum WorkPlace {
    LOOPS("point loops"),
    HANDLERS("handlers"),
    SOLVES("solves"),
    TASKS("tasks"),
    CHECKPOINTS("checkpoints"),
    ELSEWHERE("other code");

    private final String label;

    WorkPlace(String label) {
        this.label = label;
    }

    /** Completes "working in ...". */
    String label() {
        return label;
    }

    /** In nanoseconds. */
    long in(PhaseProfile phase) {
        return switch (this) {
            case LOOPS -> workOf(phase, WorkKind.LOOP);
            case HANDLERS -> workOf(phase, WorkKind.HANDLER);
            case SOLVES -> ownWorkOf(phase, routine -> WaitCause.of(routine) == WaitCause.SOLVE);
            case TASKS -> ownWorkOf(phase, routine -> WaitCause.of(routine) == WaitCause.TASKS);
            case CHECKPOINTS -> ownWorkOf(phase, routine -> routine.startsWith("checkpoint"));
            case ELSEWHERE -> {
                long named = Stream.of(values())
                        .filter(place -> place != this)
                        .mapToLong(place -> place.in(phase))
                        .sum();
                yield Math.max(0, phase.nanos() - WaitCause.totalNanos(phase) - named);
            }
        };
    }

    private static long workOf(PhaseProfile phase, WorkKind kind) {
        return phase.work().stream()
                .filter(work -> work.kind() == kind)
                .mapToLong(WorkTotal::nanos)
                .sum();
    }

    private static long ownWorkOf(PhaseProfile phase, Predicate<String> routine) {
        return phase.teams().stream()
                .filter(total -> routine.test(total.routine()))
                .mapToLong(total -> total.split().ownNanos())
                .sum();
    }
}
