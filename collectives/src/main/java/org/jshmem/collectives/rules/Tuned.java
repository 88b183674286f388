package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Settings;

/** Chooses by team size, bytes and locality, unless the user forces an algorithm or has a file of rules. */
final class Tuned implements Policy {
    private final Map<Collective, Rule> forced = new EnumMap<>(Collective.class);
    private final String path;
    private final RulesFile file;
    private final boolean dynamic;

    /** Reads the rules file, if there is one. */
    Tuned(Settings settings) {
        for (Collective collective : Collective.values()) {
            Rule rule = new Forcing(collective).rule(settings).orElse(null);
            if (rule != null) {
                forced.put(collective, rule);
            }
        }
        this.path = settings.get(CollSettings.RULES_FILE);
        this.dynamic = settings.get(CollSettings.DYNAMIC);
        this.file = dynamic && !path.isEmpty() ? RulesFile.read(path) : RulesFile.NONE;
    }

    @Override
    public String name() {
        return "tuned";
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(CollSettings.TUNED_PRIORITY);
    }

    @Override
    public boolean suits(Shape shape) {
        return shape.size() > 1;
    }

    @Override
    public List<Rule> dynamicRules(Collective collective, Shape shape) {
        Rule rule = dynamic ? forced.get(collective) : null;
        return rule == null ? file.rules(collective, shape) : List.of(rule);
    }

    @Override
    public List<Rule> fixedRules(Collective collective, Shape shape) {
        return FixedRules.of(collective, shape);
    }

    long digest() {
        return file.digest();
    }

    /** Where the job will not do quite what the user asked, given whether this component outranks the other. */
    List<String> warnings(boolean wins) {
        if (dynamic && wins) {
            return substitutions();
        }
        List<String> given = new ArrayList<>(path.isEmpty() ? List.of() : List.of(CollSettings.RULES_FILE.name()));
        for (Rule rule : forced.values()) {
            given.add(rule.origin());
        }
        if (given.isEmpty()) {
            return List.of();
        }
        String cause = wins
                ? "without " + CollSettings.DYNAMIC.name() + "=true."
                : "while every team gets the basic component. Let the setting coll admit tuned, at the higher priority.";
        return List.of(String.join(" and ", given) + (given.size() == 1 ? " has" : " have") + " no effect " + cause);
    }

    private List<String> substitutions() {
        Map<String, String> byAlgorithm = new LinkedHashMap<>();
        forced.forEach((collective, rule) -> review(collective, rule, byAlgorithm));
        for (RuleSet set : file.sets()) {
            set.rules().forEach(rule -> review(set.collective(), rule, byAlgorithm));
        }
        List<String> warnings = new ArrayList<>(byAlgorithm.values());
        warnings.addAll(file.warnings());
        if (!file.skipped().isEmpty()) {
            warnings.add(path + ": JSHMEM has no separate " + String.join(" or ", file.skipped())
                    + ", and skips those rules.");
        }
        return warnings;
    }

    private static void review(Collective collective, Rule rule, Map<String, String> byAlgorithm) {
        String nearest = collective.nearest(rule.algorithm());
        if (!nearest.equals(rule.algorithm())) {
            String where = nearest.equals(Collective.SHARED)
                    ? " within one host and the fixed rules across several."
                    : " in its place.";
            byAlgorithm.putIfAbsent(
                    collective + " " + rule.algorithm(),
                    rule.origin() + ": JSHMEM has no " + rule.algorithm() + " for " + collective.label() + ", and uses "
                            + nearest + where);
        }
    }
}
