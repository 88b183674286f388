package org.jshmem.report;

import java.util.stream.Stream;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.WaitKind;

/** The kinds of wait that a report shows: those that a PE records, with its collectives sorted by the program's call. */
enum WaitCause {
    BARRIER("in", "barriers", WaitKind.BARRIER),
    HALO("for", "halos", WaitKind.COLLECTIVE),
    LOOP("in", "loops' reductions", WaitKind.COLLECTIVE),
    DRAIN("in", "drains", WaitKind.COLLECTIVE),
    SOLVE("in", "solves", WaitKind.COLLECTIVE),
    TASKS("in", "task farms", WaitKind.COLLECTIVE),
    COLLECTIVE("in", "other collectives", WaitKind.COLLECTIVE),
    QUIET("in", "quiets", WaitKind.QUIET),
    WAIT_UNTIL("in", "waitUntil", WaitKind.WAIT_UNTIL),
    LOCK("for", "locks", WaitKind.LOCK),
    MAILBOX("for", "full mailboxes", WaitKind.MAILBOX),
    FINISH("in", "finish()", WaitKind.COLLECTIVE);

    private final String preposition;
    private final String label;
    private final WaitKind recordedAs;

    WaitCause(String preposition, String label, WaitKind recordedAs) {
        this.preposition = preposition;
        this.label = label;
        this.recordedAs = recordedAs;
    }

    /** What a routine waits for, besides halos. */
    static WaitCause of(String routine) {
        // A library's calls are named like Solver.solve.
        int dot = routine.indexOf('.');
        return switch (dot < 0 ? routine : routine.substring(0, dot)) {
            case "barrier", "sync" -> BARRIER;
            case "PointLoop" -> LOOP;
            case "drain", "freeMailbox" -> DRAIN;
            case "Solver" -> SOLVE;
            case "Tasks" -> TASKS;
            case "finish" -> FINISH;
            default -> COLLECTIVE;
        };
    }

    static long totalNanos(PhaseProfile phase) {
        return Stream.of(values()).mapToLong(cause -> cause.in(phase)).sum();
    }

    String label() {
        return label;
    }

    /** Completes "waiting ...". */
    String phrase() {
        return preposition + " " + label;
    }

    /** In nanoseconds. */
    long in(PhaseProfile phase) {
        long recorded = phase.waitsIn(recordedAs).sum();
        if (recordedAs != WaitKind.COLLECTIVE) {
            return recorded;
        }
        if (this != COLLECTIVE) {
            return phase.teams().stream().mapToLong(this::in).sum();
        }
        // This keeps the waits for asynchronous calls, which belong to no routine.
        long others = Stream.of(values())
                .filter(cause -> cause != this && cause.recordedAs == recordedAs)
                .mapToLong(cause -> cause.in(phase))
                .sum();
        return Math.max(0, recorded - others);
    }

    /** This cause's part of a routine's waits. The halos of a solve count as the solve's. */
    long in(TeamTotal total) {
        WaitCause own = of(total.routine());
        long halos = own == SOLVE ? 0 : total.split().haloNanos();
        return this == HALO ? halos : this == own ? Math.max(0, total.split().waitNanos() - halos) : 0;
    }
}
