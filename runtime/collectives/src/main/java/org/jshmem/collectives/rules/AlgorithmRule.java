package org.jshmem.collectives.rules;

import org.jshmem.collectives.algorithms.AlgorithmTuning;

/**
 * An algorithm for a range of sizes, both ends included.
 *
 * @param algorithm as the user named it: perhaps one that we lack, or {@link CollectiveKind#IGNORE}
 * @param source such as a setting's name, or a file's, which all its rules share
 * @param line in that file; 0 if there is none
 */
record AlgorithmRule(long minBytes, long maxBytes, String algorithm, AlgorithmTuning tuning, String source, int line) {
    AlgorithmRule(long minBytes, long maxBytes, String algorithm, AlgorithmTuning tuning, String source) {
        this(minBytes, maxBytes, algorithm, tuning, source, 0);
    }

    /** Where the rule comes from, such as {@code rules.txt:12}. */
    String origin() {
        return line == 0 ? source : source + ":" + line;
    }
}
