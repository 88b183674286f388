package org.jshmem.bootstrap.job;

import java.util.BitSet;
import java.util.StringJoiner;

/** Sets of PEs as text. */
public final class RankSets {
    private RankSets() {}

    /** Such as {@code 0-2,7}. */
    public static String format(BitSet ranks) {
        StringJoiner text = new StringJoiner(",");
        for (int first = ranks.nextSetBit(0); first >= 0; ) {
            int end = ranks.nextClearBit(first);
            text.add(end == first + 1 ? Integer.toString(first) : first + "-" + (end - 1));
            first = ranks.nextSetBit(end);
        }
        return text.toString();
    }

    /** Whether what {@link #format} wrote includes a rank. */
    public static boolean contains(String text, int rank) {
        for (String range : text.isEmpty() ? new String[0] : text.split(",")) {
            String[] ends = range.split("-");
            if (Integer.parseInt(ends[0]) <= rank && rank <= Integer.parseInt(ends[ends.length - 1])) {
                return true;
            }
        }
        return false;
    }

    /** Such as "PE 3" or "PEs 0-2, 7". */
    public static String name(BitSet ranks) {
        return (ranks.cardinality() == 1 ? "PE " : "PEs ") + format(ranks).replace(",", ", ");
    }
}
