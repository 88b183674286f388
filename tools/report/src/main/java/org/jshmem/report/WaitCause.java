package org.jshmem.report;

import java.util.stream.Stream;
import org.jshmem.monitoring.profile.PhaseProfile;
import org.jshmem.monitoring.profile.PowerOfTwoHistogram;
import org.jshmem.monitoring.profile.TeamTotal;
import org.jshmem.monitoring.profile.WaitKind;

/** The kinds of wait that a report shows: those that a PE records, with {@code finish} taken out of the collectives. */
enum WaitCause {
    BARRIER("barriers", WaitKind.BARRIER),
    COLLECTIVE("other collectives", WaitKind.COLLECTIVE),
    QUIET("quiets", WaitKind.QUIET),
    WAIT_UNTIL("waitUntil", WaitKind.WAIT_UNTIL),
    LOCK("locks", WaitKind.LOCK),
    MAILBOX("full mailboxes", WaitKind.MAILBOX),
    FINISH("finish()", WaitKind.COLLECTIVE);

    /** A number of waits, and their time together. */
    record WaitTotal(long count, long nanos) {
        static final WaitTotal NONE = new WaitTotal(0, 0);

        WaitTotal plus(WaitTotal other) {
            return new WaitTotal(count + other.count, nanos + other.nanos);
        }
    }

    private final String label;
    private final WaitKind recordedAs;

    WaitCause(String label, WaitKind recordedAs) {
        this.label = label;
        this.recordedAs = recordedAs;
    }

    /** Completes "time spent in ...". */
    String label() {
        return label;
    }

    WaitTotal in(PhaseProfile phase) {
        PowerOfTwoHistogram recorded = phase.waitsIn(recordedAs);
        return switch (this) {
            case FINISH -> finishIn(phase);
            case COLLECTIVE -> {
                WaitTotal finish = finishIn(phase);
                yield new WaitTotal(
                        Math.max(0, recorded.count() - finish.count), Math.max(0, recorded.sum() - finish.nanos));
            }
            default -> new WaitTotal(recorded.count(), recorded.sum());
        };
    }

    static long totalNanos(PhaseProfile phase) {
        return Stream.of(values()).mapToLong(cause -> cause.in(phase).nanos).sum();
    }

    static boolean isFinish(TeamTotal total) {
        return total.routine().equals("finish");
    }

    private static WaitTotal finishIn(PhaseProfile phase) {
        return phase.teams().stream()
                .filter(WaitCause::isFinish)
                .map(total -> new WaitTotal(total.calls(), total.nanos()))
                .reduce(WaitTotal.NONE, WaitTotal::plus);
    }
}
