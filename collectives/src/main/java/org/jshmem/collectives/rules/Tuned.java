package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jshmem.collectives.wire.Shape;
import org.jshmem.mca.Settings;

/** Chooses by team size, bytes and locality, unless the user forces an algorithm or has a file of rules. */
final class Tuned implements Policy {
    private final Map<Collective, Rule> forced = new EnumMap<>(Collective.class);
    private final RulesFile file;
    private final List<String> warnings = new ArrayList<>();

    /** Reads the rules file, if there is one. */
    Tuned(Settings settings) {
        String path = settings.get(CollSettings.RULES_FILE);
        boolean dynamic = settings.get(CollSettings.DYNAMIC);
        List<String> given = new ArrayList<>(path.isEmpty() ? List.of() : List.of(CollSettings.RULES_FILE.name()));
        for (Collective collective : Collective.values()) {
            Rule rule = new Forcing(collective).rule(settings).orElse(null);
            if (rule != null) {
                forced.put(collective, rule);
                given.add(rule.origin());
            }
        }
        this.file = dynamic && !path.isEmpty() ? RulesFile.read(path) : RulesFile.NONE;
        if (dynamic) {
            review(path);
        } else if (!given.isEmpty()) {
            forced.clear();
            warnings.add(String.join(" and ", given) + (given.size() == 1 ? " has" : " have") + " no effect without "
                    + CollSettings.DYNAMIC.name() + "=true.");
        }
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
        Rule rule = forced.get(collective);
        return rule == null ? file.rules(collective, shape.size()) : List.of(rule);
    }

    @Override
    public List<Rule> fixedRules(Collective collective, Shape shape) {
        return FixedRules.of(collective, shape);
    }

    long digest() {
        return file.digest();
    }

    /** Where the job will not do quite what the user asked. */
    List<String> warnings() {
        return warnings;
    }

    private void review(String path) {
        Set<String> reported = new HashSet<>();
        forced.forEach((collective, rule) -> review(collective, rule, reported));
        for (RuleSet set : file.sets()) {
            set.rules().forEach(rule -> review(set.collective(), rule, reported));
        }
        if (!file.skipped().isEmpty()) {
            warnings.add(path + ": JSHMEM has no separate " + String.join(" or ", file.skipped())
                    + ", and skips those rules.");
        }
    }

    private void review(Collective collective, Rule rule, Set<String> reported) {
        String nearest = collective.nearest(rule.algorithm());
        if (!nearest.equals(rule.algorithm()) && reported.add(collective + " " + rule.algorithm())) {
            warnings.add(rule.origin() + ": JSHMEM has no " + rule.algorithm() + " for " + collective.label()
                    + ", and uses " + nearest + " in its place.");
        }
    }
}
