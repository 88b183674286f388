package org.jshmem.bootstrap;

import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** One round of asking every PE what it is doing. */
final class Inquiry {
    /** Stalls reported within this time of each other are one stall. */
    static final Duration GAP = Duration.ofSeconds(5);

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Deadline deadline = Deadline.after(PATIENCE);
    private final BitSet awaited = new BitSet();
    private final String reason;
    private final String[] activities;
    private final Consumer<String> reader;

    Inquiry(int number, String reason, List<Seat> seats, Consumer<String> reader) {
        this.reason = reason;
        this.reader = reader;
        activities = new String[seats.size()];
        byte[] question = new Frame(Frame.Kind.QUESTION, 0, number, List.of()).encode();
        for (Seat seat : seats) {
            if (seat.gone) {
                activities[seat.rank] = "exited";
            } else if (seat.stage == Seat.Stage.JOINED) {
                activities[seat.rank] = "no answer from " + seat.host + " (stopped, collecting garbage, or cut off)";
                awaited.set(seat.rank);
                seat.send(question);
            } else {
                activities[seat.rank] = seat.stage == Seat.Stage.ABSENT ? "not joined yet" : "finished";
            }
        }
    }

    /** The reason, then the activities by rank, with PEs that do the same on one line. */
    static String report(String reason, List<String> answers) {
        List<String> activities = Attendance.fillIn(answers);
        Map<String, BitSet> groups = new LinkedHashMap<>();
        for (int rank = 0; rank < activities.size(); rank++) {
            groups.computeIfAbsent(activities.get(rank), _ -> new BitSet()).set(rank);
        }
        StringBuilder report = new StringBuilder(reason);
        groups.forEach((activity, ranks) -> report.append("\n  " + Ranks.name(ranks) + ": " + activity));
        return report.toString();
    }

    void answered(int rank, String activity) {
        activities[rank] = activity;
        awaited.clear(rank);
    }

    Deadline deadline() {
        return deadline;
    }

    /** Hands over the report if all have answered or time is up, and says whether it did. */
    boolean tryClose() {
        boolean over = awaited.isEmpty() || deadline.hasPassed();
        if (over) {
            reader.accept(report(reason, List.of(activities)));
        }
        return over;
    }
}
