package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jshmem.mca.text.TextFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads Open MPI's classic rules file.
 *
 * <pre>
 * file  = [rule-file-version-2] nCollectives coll...
 * coll  = collectiveId nTeamSizes team...
 * team  = teamSize nRules rule...
 * rule  = minBytes algorithm fanout segmentBytes [maxRequests]
 * </pre>
 *
 * A team size or a rule holds up to the next one, and the first team size for smaller teams too.
 */
final class ClassicRules {
    private final TextFile file;
    private final ClassicRulesTokens numbers;
    private final List<RuleSet> sets = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    private ClassicRules(TextFile file) {
        this.file = file;
        this.numbers = new ClassicRulesTokens(file);
    }

    static RulesFile parse(TextFile file) {
        ClassicRules reader = new ClassicRules(file);
        BitSet seen = new BitSet();
        for (long left = reader.numbers.next("the number of collectives", RulesFile.NAMES.size()); left > 0; left--) {
            reader.readCollective(seen);
        }
        reader.numbers.requireEnd();
        return new RulesFile(reader.sets, reader.skipped, List.of());
    }

    private void readCollective(BitSet seen) {
        int id = (int) numbers.next("a collective's id", RulesFile.NAMES.size() - 1);
        String name = RulesFile.NAMES.get(id);
        if (seen.get(id)) {
            throw numbers.fault(name + " (" + id + ") has rules already. Keep all of them in one place.");
        }
        seen.set(id);
        CollectiveKind collective = RulesFile.collective(id).orElse(null);
        if (collective == null) {
            skipped.add(name);
        }
        int first = sets.size();
        long last = -1;
        for (long left = numbers.next("the number of team sizes for " + name, Integer.MAX_VALUE); left > 0; left--) {
            long pes = numbers.next("a team size for " + name, Integer.MAX_VALUE);
            if (pes <= last) {
                throw numbers.fault("team size " + pes + " follows " + last + ". List team sizes in ascending order.");
            }
            List<AlgorithmRule> rules = readRules(collective);
            if (collective != null) {
                sets.add(new RuleSet(
                        collective, last < 0 ? 0 : pes, Long.MAX_VALUE, RuleSet.RankDistribution.ANY, rules));
            }
            last = pes;
        }
        // Larger sizes go first, so the first that fits is the last in the file.
        Collections.reverse(sets.subList(first, sets.size()));
    }

    private List<AlgorithmRule> readRules(@Nullable CollectiveKind collective) {
        List<AlgorithmRule> rules = new ArrayList<>();
        long last = -1;
        for (long left = numbers.next("the number of rules", Integer.MAX_VALUE); left > 0; left--) {
            long minBytes = numbers.next("a rule's message size", Long.MAX_VALUE);
            int line = numbers.line();
            if (last < 0 && minBytes != 0) {
                throw numbers.fault("a team size's first rule starts at " + minBytes
                        + " bytes. Start it at 0; algorithm 0 there leaves small messages to the fixed rules.");
            }
            if (minBytes <= last) {
                throw numbers.fault(
                        "message size " + minBytes + " follows " + last + ". List rules in ascending order.");
            }
            last = minBytes;
            String algorithm = readAlgorithm(collective);
            int fanout = (int) numbers.next("a fan-out", ForcedAlgorithmSettings.MAX_FANOUT);
            long segment = numbers.next("a segment size", Long.MAX_VALUE);
            boolean limited = numbers.version() > 1 && numbers.lineContinues();
            int requests = limited ? (int) numbers.next("a maximum of requests", Integer.MAX_VALUE) : 0;
            AlgorithmTuning tuning = new AlgorithmTuning(fanout, segment, requests);
            rules.add(new AlgorithmRule(minBytes, Long.MAX_VALUE, algorithm, tuning, file.name(), line));
        }
        return List.copyOf(rules.reversed());
    }

    private String readAlgorithm(@Nullable CollectiveKind collective) {
        String number = Long.toString(numbers.next("an algorithm's number", Integer.MAX_VALUE));
        try {
            return collective == null ? CollectiveKind.IGNORE : collective.parse(number);
        } catch (IllegalArgumentException e) {
            throw numbers.fault("there is no algorithm " + number + " for "
                    + Objects.requireNonNull(collective).label() + ": " + e.getMessage());
        }
    }
}
