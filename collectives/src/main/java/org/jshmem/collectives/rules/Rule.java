package org.jshmem.collectives.rules;

import org.jshmem.collectives.algorithms.Tuning;

/**
 * An algorithm for a range of sizes, both ends included.
 *
 * @param algorithm as the user named it: perhaps one that we lack, or {@link Collective#IGNORE}
 * @param origin where the rule comes from, such as a setting's name or {@code rules.txt:12}
 */
record Rule(long minBytes, long maxBytes, String algorithm, Tuning tuning, String origin) {}
