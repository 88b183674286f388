package org.jshmem.collectives.rules;

import java.util.List;

/** A file's rules for one collective on teams within a range of sizes, both ends included. The first that fits wins. */
record RuleSet(Collective collective, long minPes, long maxPes, List<Rule> rules) {}
