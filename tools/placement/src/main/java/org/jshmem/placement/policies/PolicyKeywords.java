package org.jshmem.placement.policies;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jshmem.mca.text.Spelling;
import org.jshmem.mca.text.TextFile;
import org.jshmem.topology.TopologyLevel;

/** The vocabulary that all policies share. Words match in any letter case, and by any unambiguous beginning. */
final class PolicyKeywords {
    /** Open MPI 4 says socket, and 5 says package. */
    private static final Map<String, TopologyLevel> LEVELS = new LinkedHashMap<>();

    static {
        LEVELS.put("socket", TopologyLevel.PACKAGE);
        for (TopologyLevel level : TopologyLevel.values()) {
            LEVELS.put(level.toString(), level);
        }
    }

    private PolicyKeywords() {}

    /** The given words, then those of the levels. */
    static List<String> withLevels(String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        all.addAll(LEVELS.keySet());
        return all;
    }

    static Optional<TopologyLevel> level(String word) {
        return Optional.ofNullable(LEVELS.get(word));
    }

    /** A level as policies print it. */
    static String spell(TopologyLevel level) {
        return level == TopologyLevel.PACKAGE ? "SOCKET" : level.name();
    }

    /** A modifier as users type it. */
    static String spell(Enum<?> constant) {
        return constant.name().replace('_', '-');
    }

    /** Matches a policy's first word, which is printed with "BY" in front. */
    static String matchPolicy(String text, List<String> words) {
        return match(text.strip().replaceFirst("(?i)^by", ""), words, "policy");
    }

    /**
     * The word that a user meant.
     *
     * @throws IllegalArgumentException listing the choices
     */
    static String match(String text, List<String> words, String role) {
        String typed = text.strip().toLowerCase(Locale.ROOT).replace('_', '-');
        List<String> candidates = words.contains(typed)
                ? List.of(typed)
                : words.stream().filter(word -> word.startsWith(typed)).toList();
        if (candidates.size() == 1) {
            return candidates.getFirst();
        }
        String quoted = "'" + TextFile.excerpt(text.strip()) + "'";
        throw new IllegalArgumentException(
                candidates.isEmpty()
                        ? "there is no " + role + " " + quoted + "." + Spelling.suggest(typed, words)
                                + " The choices are " + String.join(", ", words) + "."
                        : "the " + role + " " + quoted + " could be " + String.join(" or ", candidates)
                                + ". Spell it out.");
    }

    /** Open MPI 4 separates modifiers with commas and 5 with colons. A comma before a digit belongs to a list. */
    static List<String> modifiers(String text) {
        List<String> modifiers = new ArrayList<>();
        for (String section : text.split(":")) {
            for (String word : section.split(",(?! *\\d)")) {
                if (!word.isBlank()) {
                    modifiers.add(word.strip());
                }
            }
        }
        return modifiers;
    }
}
