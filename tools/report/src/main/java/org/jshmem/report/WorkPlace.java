package org.jshmem.report;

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
    LIBRARY("other library calls"),
    ELSEWHERE("other code");

    private final String label;

    WorkPlace(String label) {
        this.label = label;
    }

    /** Where a PE's own part of a collective call counts. */
    static WorkPlace of(String routine) {
        return switch (WaitCause.of(routine)) {
            case SOLVE -> SOLVES;
            case TASKS -> TASKS;
            default -> routine.startsWith("checkpoint") ? CHECKPOINTS : LIBRARY;
        };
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
            case SOLVES, TASKS, CHECKPOINTS, LIBRARY ->
                phase.teams().stream()
                        .filter(total -> of(total.routine()) == this)
                        .mapToLong(total -> total.split().ownNanos())
                        .sum();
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
}
