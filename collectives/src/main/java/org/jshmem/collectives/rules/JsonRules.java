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
import java.util.Optional;
import java.util.Set;
import org.jshmem.collectives.algorithms.Tuning;
import org.jshmem.mca.Fault;
import org.jshmem.mca.Spelling;
import org.jshmem.mca.TextFile;
import org.jshmem.mca.Values;
import org.jspecify.annotations.Nullable;

/**
 * Reads Open MPI's JSON rules file. The reader follows the format's fixed nesting, so it never goes deeper than that.
 *
 * <pre>
 * {"rule_file_version": 3, "module": "tuned", "collectives": {NAME: [
 *     {"comm_size_min", "comm_size_max", "rules": [
 *         {"msg_size_min", "msg_size_max", "alg", "seg_size", "faninout", "reqs"} ...
 * </pre>
 */
final class JsonRules {
    private static final int VERSION = 3;
    private static final List<String> FILE_KEYS = List.of("rule_file_version", "module", "collectives");
    private static final List<String> TEAM_KEYS = List.of("comm_size_min", "comm_size_max", "rules");
    private static final List<String> RULE_KEYS =
            List.of("msg_size_min", "msg_size_max", "alg", "seg_size", "faninout", "reqs");

    private final TextFile file;
    private final JsonParser json;
    private final List<RuleSet> sets = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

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
                case "module" -> requireText("tuned", "module");
                default -> requireText(Integer.toString(VERSION), key);
            }
        }
        if (!seen.contains("collectives")) {
            throw fault("\"collectives\" is missing. Put the rules under that key.");
        }
        if (json.nextToken() != null) {
            throw fault("text follows the closing brace. Remove it.");
        }
        return new RulesFile(sets, skipped);
    }

    private void readCollectives() throws IOException {
        require(JsonToken.START_OBJECT, "an object { } with a key per collective");
        Set<String> seen = new HashSet<>();
        for (String name; (name = nextKey(RulesFile.NAMES, seen)) != null; ) {
            Optional<Collective> collective = RulesFile.collective(RulesFile.NAMES.indexOf(name));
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

    private RuleSet readSet(Collective collective) throws IOException {
        require(JsonToken.START_OBJECT, "an object { } with \"rules\"");
        int line = line();
        long min = 0;
        long max = Long.MAX_VALUE;
        List<Rule> rules = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String key; (key = nextKey(TEAM_KEYS, seen)) != null; ) {
            switch (key) {
                case "comm_size_min" -> min = number(key, Long.MAX_VALUE);
                case "comm_size_max" -> max = bound(key);
                default -> {
                    require(JsonToken.START_ARRAY, "a list [ ] of rules");
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        rules.add(readRule(collective));
                    }
                }
            }
        }
        requireWhole(line, seen, "rules", "comm_size", min, max);
        return new RuleSet(collective, min, max, rules);
    }

    private Rule readRule(Collective collective) throws IOException {
        require(JsonToken.START_OBJECT, "an object { } with \"alg\"");
        int line = line();
        long min = 0;
        long max = Long.MAX_VALUE;
        long segment = 0;
        int fanout = 0;
        int requests = 0;
        String algorithm = Collective.IGNORE;
        Set<String> seen = new HashSet<>();
        for (String key; (key = nextKey(RULE_KEYS, seen)) != null; ) {
            switch (key) {
                case "msg_size_min" -> min = number(key, Long.MAX_VALUE);
                case "msg_size_max" -> max = bound(key);
                case "seg_size" -> segment = number(key, Long.MAX_VALUE);
                case "faninout" -> fanout = (int) number(key, Forcing.MAX_FANOUT);
                case "reqs" -> requests = (int) number(key, Integer.MAX_VALUE);
                default -> algorithm = algorithm(collective);
            }
        }
        requireWhole(line, seen, "alg", "msg_size", min, max);
        return new Rule(min, max, algorithm, new Tuning(fanout, segment, requests), file.name() + ":" + line);
    }

    /** Moves to the value of an object's next key; null at its end. */
    private @Nullable String nextKey(List<String> known, Set<String> seen) throws IOException {
        if (json.nextToken() == JsonToken.END_OBJECT) {
            return null;
        }
        String key = json.currentName().strip().toLowerCase(Locale.ROOT);
        if (!known.contains(key)) {
            throw fault("unknown key \"" + TextFile.excerpt(key) + "\"." + Spelling.suggest(key, known));
        }
        if (!seen.add(key)) {
            throw fault("\"" + key + "\" is given twice. Keep one.");
        }
        json.nextToken();
        return key;
    }

    private String algorithm(Collective collective) throws IOException {
        try {
            return collective.parse(json.getText());
        } catch (IllegalArgumentException e) {
            throw fault("there is no algorithm " + found() + " for " + collective.label() + ": " + e.getMessage());
        }
    }

    private long bound(String key) throws IOException {
        return json.getText().strip().equalsIgnoreCase("inf") ? Long.MAX_VALUE : number(key, Long.MAX_VALUE);
    }

    private long number(String key, long max) throws IOException {
        try {
            return Values.integer(json.getText(), 0, max);
        } catch (IllegalArgumentException e) {
            String range = max == Long.MAX_VALUE ? "0 or more" : "from 0 to " + max;
            throw fault("expected \"" + key + "\" to be a whole number " + range + ", but found " + found() + ".");
        }
    }

    private void requireWhole(int line, Set<String> seen, String needed, String range, long min, long max) {
        if (!seen.contains(needed)) {
            throw file.fault(line, "\"" + needed + "\" is missing from the object that starts here. Add it.");
        }
        if (min > max) {
            throw file.fault(line, range + "_min " + min + " is above " + range + "_max " + max + ". Swap them.");
        }
    }

    private void requireText(String expected, String key) throws IOException {
        if (!json.getText().strip().equalsIgnoreCase(expected)) {
            throw fault("expected \"" + key + "\" to be " + expected + ", but found " + found() + ".");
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
