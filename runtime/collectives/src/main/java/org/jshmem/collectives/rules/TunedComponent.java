package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jshmem.collectives.messaging.HostLayout;
import org.jshmem.mca.Settings;

/** Chooses by team size, bytes and locality, unless the user forces an algorithm or has a file of rules. */
final class TunedComponent implements CollectiveComponent {
    private final Map<CollectiveKind, AlgorithmRule> forced = new EnumMap<>(CollectiveKind.class);
    private final String path;
    private final RulesFile file;
    private final boolean dynamic;

    /** Reads the rules file, if there is one. */
    TunedComponent(Settings settings) {
        for (CollectiveKind collective : CollectiveKind.values()) {
            AlgorithmRule rule =
                    new ForcedAlgorithmSettings(collective).rule(settings).orElse(null);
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
    public boolean suits(HostLayout hostLayout) {
        return hostLayout.size() > 1;
    }

    @Override
    public List<AlgorithmRule> dynamicRules(CollectiveKind collective, HostLayout hostLayout) {
        AlgorithmRule rule = dynamic ? forced.get(collective) : null;
        return rule == null ? file.rules(collective, hostLayout) : List.of(rule);
    }

    @Override
    public List<AlgorithmRule> fixedRules(CollectiveKind collective, HostLayout hostLayout) {
        return FixedRules.of(collective, hostLayout);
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
        for (AlgorithmRule rule : forced.values()) {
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
        forced.forEach((collective, rule) -> noteSubstitution(collective, rule, byAlgorithm));
        for (RuleSet set : file.sets()) {
            set.rules().forEach(rule -> noteSubstitution(set.collective(), rule, byAlgorithm));
        }
        List<String> warnings = new ArrayList<>(byAlgorithm.values());
        warnings.addAll(file.warnings());
        if (!file.skipped().isEmpty()) {
            warnings.add(path + ": JSHMEM has no separate " + String.join(" or ", file.skipped())
                    + ", and skips those rules.");
        }
        return warnings;
    }

    private static void noteSubstitution(
            CollectiveKind collective, AlgorithmRule rule, Map<String, String> byAlgorithm) {
        String nearest = collective.nearest(rule.algorithm());
        if (!nearest.equals(rule.algorithm())) {
            String where = nearest.equals(CollectiveKind.SHARED)
                    ? " within one host and the fixed rules across several."
                    : " in its place.";
            byAlgorithm.putIfAbsent(
                    collective + " " + rule.algorithm(),
                    rule.origin() + ": JSHMEM has no " + rule.algorithm() + " for " + collective.label() + ", and uses "
                            + nearest + where);
        }
    }
}
