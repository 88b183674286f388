package org.jshmem.bootstrap.hub;

import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jshmem.bootstrap.job.CollectiveAttendance;
import org.jshmem.bootstrap.job.RankSets;
import org.jshmem.net.Deadline;

/** One round of asking every PE what it is doing. */
public final class ActivityInquiry {
    /** Stalls reported within this time of each other are one stall. */
    public static final Duration GAP = Duration.ofSeconds(5);

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Deadline deadline = Deadline.after(PATIENCE);
    private final BitSet awaited = new BitSet();
    private final String reason;
    private final String[] activities;
    private final Consumer<String> reader;

    ActivityInquiry(int number, String reason, List<PeState> peStates, Consumer<String> reader) {
        this.reason = reason;
        this.reader = reader;
        activities = new String[peStates.size()];
        byte[] question = new HubMessage(HubMessage.HubMessageKind.QUESTION, 0, number, List.of()).encode();
        for (PeState peState : peStates) {
            if (peState.gone) {
                activities[peState.rank] = "exited";
            } else if (peState.stage == PeState.Stage.JOINED) {
                activities[peState.rank] =
                        "no answer from " + peState.host + " (stopped, collecting garbage, or cut off)";
                awaited.set(peState.rank);
                peState.send(question);
            } else {
                activities[peState.rank] = peState.stage == PeState.Stage.ABSENT ? "not joined yet" : "finished";
            }
        }
    }

    /** The reason, then the activities by rank, with PEs that do the same on one line. */
    public static String report(String reason, List<String> answers) {
        List<String> activities = CollectiveAttendance.replacePlaceholders(answers);
        Map<String, BitSet> groups = new LinkedHashMap<>();
        for (int rank = 0; rank < activities.size(); rank++) {
            groups.computeIfAbsent(activities.get(rank), _ -> new BitSet()).set(rank);
        }
        StringBuilder report = new StringBuilder(reason);
        groups.forEach((activity, ranks) -> report.append("\n  " + RankSets.name(ranks) + ": " + activity));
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
