package org.jshmem.collectives.rules;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jshmem.collectives.algorithms.AlgorithmTuning;
import org.jshmem.collectives.rules.RuleSet.RankDistribution;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;
import org.jspecify.annotations.Nullable;

/**
 * Reads Open MPI's JSON rules file. The reader follows the format's fixed nesting, so it never goes deeper than that.
 * As in Open MPI, a rule that can never apply is no error, so that one file can serve several releases.
 *
 * <pre>
 * {"rule_file_version": 3, "module": "tuned", "collectives": {NAME: [
 *     {"comm_size_min", "comm_size_max", "comm_rank_distribution", "rules": [
 *         {"msg_size_min", "msg_size_max", "alg", "seg_size", "faninout", "reqs"} ...
 * </pre>
 */
final class JsonRules {
    private static final int MAX_WARNINGS = 5;
    private static final List<String> FILE_KEYS = List.of("$schema", "rule_file_version", "module", "collectives");
    private static final List<String> TEAM_KEYS =
            List.of("comm_size_min", "comm_size_max", "comm_rank_distribution", "rules");
    private static final List<String> RULE_KEYS =
            List.of("msg_size_min", "msg_size_max", "alg", "seg_size", "faninout", "reqs", "bine_imp");

    /** Where Open MPI's schema and its converter script spell a key otherwise than its reader. */
    private static final Map<String, String> SPELLINGS = Map.of(
            "reducescatter", "reduce_scatter", "reducescatterblock", "reduce_scatter_block", "segsize", "seg_size");

    private final TextFile file;
    private final JsonParser json;
    private final List<RuleSet> sets = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private JsonRules(TextFile file, JsonParser json) {
        this.file = file;
        this.json = json;
    }

    static RulesFile parse(TextFile file) {
        JsonFactory factory = JsonFactory.builder()
                .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
                .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
        try (JsonParser json = factory.createParser(file.text())) {
            JsonRules reader = new JsonRules(file, json);
            try {
                return reader.readFile();
            } catch (JsonProcessingException e) {
                // The rest of Jackson's message names its own classes and features.
                String cause = e.getOriginalMessage().split(" \\((start marker|for |consider)|: enable |\\n", 2)[0];
                throw file.fault(json.currentLocation().getLineNr(), "this is not valid JSON: " + cause + ".");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private RulesFile readFile() throws IOException {
        json.nextToken();
        require(JsonToken.START_OBJECT, "an object { }");
        Set<String> seen = new HashSet<>();
        for (String key; (key = nextKey(FILE_KEYS, seen)) != null; ) {
            switch (key) {
                case "collectives" -> readCollectives();
                case "module" -> {
                    if (!scalar(key).equals("tuned")) {
                        warn(line(), "these rules are for the module " + found() + ". They are used as tuned's.");
                    }
                }
                default -> {
                    var _ = scalar(key);
                }
            }
        }
        if (!seen.contains("collectives")) {
            throw fault("\"collectives\" is missing. Put the rules under that key.");
        }
        if (json.nextToken() != null) {
            throw fault("text follows the closing brace. Remove it.");
        }
        return new RulesFile(sets, skipped, warnings);
    }

    private void readCollectives() throws IOException {
        require(JsonToken.START_OBJECT, "an object { } with a key per collective");
        Set<String> seen = new HashSet<>();
        for (String name; (name = nextKey(RulesFile.NAMES, seen)) != null; ) {
            Optional<CollectiveKind> collective = RulesFile.collective(RulesFile.NAMES.indexOf(name));
            require(JsonToken.START_ARRAY, "a list [ ] of team sizes");
            if (collective.isEmpty()) {
                skipped.add(name);
                json.skipChildren();
                continue;
            }
            while (json.nextToken() != JsonToken.END_ARRAY) {
                sets.add(readSet(collective.get()));
            }
        }
    }

    private RuleSet readSet(CollectiveKind collective) throws IOException {
        require(JsonToken.START_OBJECT, "an object { } with \"rules\"");
        int line = line();
        long min = 0;
        long max = Long.MAX_VALUE;
        RankDistribution distribution = RankDistribution.ANY;
        List<AlgorithmRule> rules = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String key; (key = nextKey(TEAM_KEYS, seen)) != null; ) {
            switch (key) {
                case "comm_size_min" -> min = number(key);
                case "comm_size_max" -> max = number(key);
                case "comm_rank_distribution" -> distribution = distribution(key);
                default -> {
                    require(JsonToken.START_ARRAY, "a list [ ] of rules");
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        readRule(collective).ifPresent(rules::add);
                    }
                }
            }
        }
        checkWhole(line, seen, "rules", "comm_size", min, max);
        return new RuleSet(collective, min, max, distribution, rules);
    }

    private Optional<AlgorithmRule> readRule(CollectiveKind collective) throws IOException {
        require(JsonToken.START_OBJECT, "an object { } with \"alg\"");
        int line = line();
        long min = 0;
        long max = Long.MAX_VALUE;
        long segment = 0;
        int fanout = 0;
        int requests = 0;
        Optional<String> algorithm = Optional.empty();
        Set<String> seen = new HashSet<>();
        for (String key; (key = nextKey(RULE_KEYS, seen)) != null; ) {
            switch (key) {
                case "msg_size_min" -> min = messageSize(key);
                case "msg_size_max" -> max = messageSize(key);
                case "seg_size" -> segment = Math.max(0, number(key));
                case "faninout" -> fanout = Math.clamp(number(key), 0, ForcedAlgorithmSettings.MAX_FANOUT);
                case "reqs" -> requests = Math.clamp(number(key), 0, Integer.MAX_VALUE);
                case "alg" -> algorithm = algorithm(key, collective);
                default -> {
                    var _ = scalar(key);
                }
            }
        }
        checkWhole(line, seen, "alg", "msg_size", min, max);
        AlgorithmTuning tuning = new AlgorithmTuning(fanout, segment, requests);
        return algorithm.isEmpty()
                ? Optional.empty()
                : Optional.of(new AlgorithmRule(min, max, algorithm.get(), tuning, file.name(), line));
    }

    /** Moves to the value of an object's next key; null at its end. */
    private @Nullable String nextKey(List<String> known, Set<String> seen) throws IOException {
        if (json.nextToken() == JsonToken.END_OBJECT) {
            return null;
        }
        String spelt = json.currentName().strip().toLowerCase(Locale.ROOT);
        String key = SPELLINGS.getOrDefault(spelt, spelt);
        if (!known.contains(key)) {
            throw fault("unknown key \"" + TextFile.excerpt(key) + "\"." + Spelling.suggest(key, known));
        }
        if (!seen.add(key)) {
            throw fault("\"" + key + "\" is given twice. Keep one.");
        }
        json.nextToken();
        return key;
    }

    private Optional<String> algorithm(String key, CollectiveKind collective) throws IOException {
        String name = json.currentToken().isNumeric() ? Long.toString(number(key)) : scalar(key);
        try {
            return Optional.of(collective.parse(name));
        } catch (IllegalArgumentException e) {
            warn(
                    line(),
                    "this rule is skipped, as there is no algorithm " + found() + " for " + collective.label() + ": "
                            + e.getMessage());
            return Optional.empty();
        }
    }

    private RankDistribution distribution(String key) throws IOException {
        return switch (scalar(key)) {
            case "any" -> RankDistribution.ANY;
            case "one-per-node" -> RankDistribution.ONE_PER_NODE;
            case "single-node" -> RankDistribution.SINGLE_NODE;
            default ->
                throw fault(
                        "expected \"" + key + "\" to be any, one-per-node or single-node, but found " + found() + ".");
        };
    }

    /** Open MPI's sizes are unsigned, so a negative one is beyond every message. */
    private long messageSize(String key) throws IOException {
        long size = number(key);
        return size < 0 ? Long.MAX_VALUE : size;
    }

    /** What JSON Schema calls an integer, 1e6 and 8.0 included, or "inf". One beyond a long's range is its end. */
    private long number(String key) throws IOException {
        String text = scalar(key);
        try {
            return text.equals("inf") ? Long.MAX_VALUE : ValueFormats.integer(text, Long.MIN_VALUE, Long.MAX_VALUE);
        } catch (IllegalArgumentException e) {
            double value = json.currentToken().isNumeric() ? json.getDoubleValue() : Double.NaN;
            if (value == Math.rint(value)) {
                return (long) value;
            }
            throw fault("expected \"" + key + "\" to be a whole number or \"inf\", but found " + found() + ".");
        }
    }

    /** A string or number, in lower case. */
    private String scalar(String key) throws IOException {
        if (json.currentToken() != JsonToken.VALUE_STRING
                && !json.currentToken().isNumeric()) {
            throw fault("expected \"" + key + "\" to be a string or a number, but found " + found() + ".");
        }
        return json.getText().strip().toLowerCase(Locale.ROOT);
    }

    private void checkWhole(int line, Set<String> seen, String needed, String range, long min, long max) {
        if (!seen.contains(needed)) {
            throw file.fault(line, "\"" + needed + "\" is missing from the object that starts here. Add it.");
        }
        if (min > max) {
            warn(line, range + "_min " + min + " is above " + range + "_max " + max + ", so this never applies.");
        }
    }

    private void warn(int line, String problem) {
        if (warnings.size() < MAX_WARNINGS) {
            warnings.add(file.name() + ":" + line + ": " + problem);
        }
    }

    private void require(JsonToken token, String what) throws IOException {
        if (json.currentToken() != token) {
            throw fault("expected " + what + ", but found " + found() + ".");
        }
    }

    private String found() throws IOException {
        return json.currentToken() == null ? "nothing" : "'" + TextFile.excerpt(json.getText()) + "'";
    }

    private int line() {
        return Math.max(1, json.currentTokenLocation().getLineNr());
    }

    private Fault fault(String problem) {
        return file.fault(line(), problem);
    }
}
