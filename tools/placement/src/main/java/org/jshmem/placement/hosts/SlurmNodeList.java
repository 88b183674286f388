package org.jshmem.placement.hosts;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.TextFile;

/** Slurm's short forms: {@code n[08-10],x} for host names and {@code 2(x3),1} for counts. */
public final class SlurmNodeList {
    /** The most hosts that a list may stand for. */
    static final int MAX_HOSTS = 65_536;

    private static final int MAX_NAME = 300;
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");
    private static final Pattern COUNT = Pattern.compile("(\\d{1,6})(?:\\([xX](\\d{1,9})\\))?");

    private SlurmNodeList() {}

    /**
     * The names that a node list stands for, in order.
     *
     * @throws Fault when it is malformed or stands for more than {@link #MAX_HOSTS}
     */
    public static List<String> expand(String list) {
        List<String> names = new ArrayList<>();
        for (String item : items(list)) {
            names.addAll(expandItem(item, MAX_HOSTS - names.size(), list));
        }
        return names;
    }

    /** Splits at commas and white space outside brackets. */
    static List<String> items(String list) {
        List<String> items = new ArrayList<>();
        int start = 0;
        boolean inBrackets = false;
        for (int i = 0; i <= list.length(); i++) {
            char c = i < list.length() ? list.charAt(i) : ',';
            if (c == '[' || c == ']') {
                if (inBrackets == (c == '[')) {
                    throw fault(list, "its brackets do not pair up");
                }
                inBrackets = !inBrackets;
            } else if (!inBrackets && (c == ',' || Character.isWhitespace(c))) {
                if (i > start) {
                    items.add(list.substring(start, i));
                }
                start = i + 1;
            }
        }
        if (inBrackets) {
            throw fault(list, "a '[' is never closed");
        }
        return items;
    }

    /** The numbers that a list such as {@code SLURM_TASKS_PER_NODE} stands for, one per host. */
    static List<Integer> counts(String list) {
        List<Integer> counts = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            Matcher count = COUNT.matcher(item.strip());
            int repeats = count.matches() && count.group(2) != null ? Integer.parseInt(count.group(2)) : 1;
            if (!count.matches() || repeats > MAX_HOSTS - counts.size()) {
                throw Fault.badInput("Bad list of counts '" + TextFile.excerpt(list)
                        + "'. Write it like 2(x3),1, for at most " + MAX_HOSTS + " hosts.");
            }
            counts.addAll(Collections.nCopies(repeats, Integer.parseInt(count.group(1))));
        }
        return counts;
    }

    private static List<String> expandItem(String item, int room, String list) {
        List<String> names = List.of("");
        // Text and the insides of brackets alternate.
        String[] pieces = item.split("[\\[\\]]", -1);
        for (int i = 0; i < pieces.length; i++) {
            List<String> endings = i % 2 == 0 ? List.of(pieces[i]) : numbers(pieces[i], list);
            if ((long) names.size() * endings.size() > room) {
                throw tooMany(list);
            }
            if (names.getFirst().length() + endings.getFirst().length() > MAX_NAME) {
                throw fault(list, "a name is longer than " + MAX_NAME + " characters");
            }
            names = names.stream()
                    .flatMap(name -> endings.stream().map(name::concat))
                    .toList();
        }
        return names;
    }

    private static List<String> numbers(String ranges, String list) {
        List<String> numbers = new ArrayList<>();
        for (String text : ranges.split(",", -1)) {
            Matcher range = RANGE.matcher(text.strip());
            if (!range.matches()) {
                throw fault(list, "'" + TextFile.excerpt(text) + "' is neither a number nor a range");
            }
            long low = Long.parseLong(range.group(1));
            long high = range.group(2) == null ? low : Long.parseLong(range.group(2));
            if (high < low) {
                throw fault(list, "the range " + range.group() + " descends");
            }
            if (high - low >= MAX_HOSTS - numbers.size()) {
                throw tooMany(list);
            }
            for (long number = low; number <= high; number++) {
                String digits = Long.toString(number);
                numbers.add("0".repeat(Math.max(0, range.group(1).length() - digits.length())) + digits);
            }
        }
        return numbers;
    }

    private static Fault tooMany(String list) {
        return Fault.badInput("The node list '" + TextFile.excerpt(list) + "' stands for more than " + MAX_HOSTS
                + " hosts, which is the limit. Check its ranges.");
    }

    private static Fault fault(String list, String problem) {
        return Fault.badInput(
                "Bad node list '" + TextFile.excerpt(list) + "': " + problem + ". Write it like n[01-04,07],login.");
    }
}
