package org.jshmem.bootstrap.job;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jshmem.mca.text.TextFile;

/**
 * Works out, for a stall report, which PEs have yet to enter a collective call. A PE that asked all its peers would
 * open a connection to each. So its answer leaves a blank and lists the calls that it has entered, and whoever
 * collects the answers fills in the blanks.
 */
public final class CollectiveAttendance {
    /** Keeps an answer well within one message to the hub. */
    private static final int MAX_TEAMS = 1000;

    private static final Pattern BLANK = Pattern.compile("\\{absent (\\p{XDigit}{1,16}) (\\p{XDigit}{1,8})}");
    private static final Pattern ENTERED = Pattern.compile("\\{entered (\\p{XDigit}{1,16}) (\\p{XDigit}{1,8})}");

    private CollectiveAttendance() {}

    /** Stands for {@link #describe} of the members that have entered fewer calls on this team. */
    public static String placeholder(long teamId, int callsEntered) {
        return "{absent %x %x}".formatted(teamId, callsEntered);
    }

    /** What an answer ends with, given the calls entered by team id. */
    public static String record(Map<Long, Integer> callsEntered) {
        return callsEntered.entrySet().stream()
                .limit(MAX_TEAMS)
                .map(team -> "{entered %x %x}".formatted(team.getKey(), team.getValue()))
                .collect(Collectors.joining());
    }

    /** The clause that follows a call's name; empty if no PE is absent. */
    public static String describe(BitSet absent) {
        if (absent.isEmpty()) {
            return "";
        }
        String pes = TextFile.excerpt(RankSets.format(absent));
        return ", where " + (absent.cardinality() == 1 ? "PE " + pes + " has" : "PEs " + pes + " have")
                + " not arrived";
    }

    /** All PEs' answers, by rank, as the user sees them. */
    public static List<String> replacePlaceholders(List<String> answers) {
        Map<String, Map<Integer, Integer>> enteredByTeam = new HashMap<>();
        for (int rank = 0; rank < answers.size(); rank++) {
            for (MatchResult team : ENTERED.matcher(answers.get(rank)).results().toList()) {
                enteredByTeam
                        .computeIfAbsent(team.group(1), _ -> new HashMap<>())
                        .put(rank, calls(team));
            }
        }
        Map<String, String> clauses = new HashMap<>();
        return answers.stream()
                .map(answer -> BLANK.matcher(ENTERED.matcher(answer).replaceAll(""))
                        .replaceAll(blank -> clauses.computeIfAbsent(
                                blank.group(),
                                _ -> describe(ranksWithFewerCalls(
                                        calls(blank), enteredByTeam.getOrDefault(blank.group(1), Map.of()))))))
                .toList();
    }

    private static BitSet ranksWithFewerCalls(int calls, Map<Integer, Integer> enteredByRank) {
        BitSet absent = new BitSet();
        // The counts wrap round.
        enteredByRank.forEach((rank, entered) -> absent.set(rank, entered - calls < 0));
        return absent;
    }

    private static int calls(MatchResult match) {
        return Integer.parseUnsignedInt(match.group(2), 16);
    }
}
