package org.jshmem.bootstrap;

import java.util.BitSet;
import java.util.StringJoiner;

/** Names sets of PEs in messages. */
final class Ranks {
    private Ranks() {}

    /** Such as "PE 3" or "PEs 0-2, 7". */
    static String name(BitSet ranks) {
        StringJoiner text = new StringJoiner(", ", ranks.cardinality() == 1 ? "PE " : "PEs ", "");
        int first = ranks.nextSetBit(0);
        while (first >= 0) {
            int last = ranks.nextClearBit(first) - 1;
            text.add(first == last ? Integer.toString(first) : first + "-" + last);
            first = ranks.nextSetBit(last + 1);
        }
        return text.toString();
    }
}
