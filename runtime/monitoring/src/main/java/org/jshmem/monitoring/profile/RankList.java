package org.jshmem.monitoring.profile;

import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Ranks as short text, in their given order: {@code 0-3,8,7}. */
public final class RankList {
    private RankList() {}

    public static String format(int[] ranks) {
        StringJoiner text = new StringJoiner(",");
        int first = 0;
        for (int i = 0; i < ranks.length; i++) {
            if (i + 1 == ranks.length || ranks[i + 1] != ranks[i] + 1) {
                text.add(first == i ? Integer.toString(ranks[i]) : ranks[first] + "-" + ranks[i]);
                first = i + 1;
            }
        }
        return text.toString();
    }

    /** Throws IllegalArgumentException unless the text names at most {@code size} ranks, all below it. */
    static int[] parse(String text, int size) {
        IntStream.Builder ranks = IntStream.builder();
        int count = 0;
        for (String part : text.isEmpty() ? new String[0] : text.split(",", size + 1)) {
            String[] ends = part.split("-", 2);
            int first = Integer.parseInt(ends[0]);
            int last = Integer.parseInt(ends[ends.length - 1]);
            count += last - first + 1;
            if (first > last || last >= size || count > size) {
                throw new IllegalArgumentException("the PEs are 0 to " + (size - 1));
            }
            IntStream.rangeClosed(first, last).forEach(ranks);
        }
        return ranks.build().toArray();
    }
}
