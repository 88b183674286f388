package org.jshmem.placement.policies;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jshmem.topology.TopologyLevel;

/**
 * A value of {@code --bind-to}. It prints as {@code CORE:IF-SUPPORTED}, and parses that form too.
 *
 * @param level the object of OBJECT
 */
public record BindPolicy(BindKind kind, Optional<TopologyLevel> level, Set<Qualifier> qualifiers) {
    public static final BindPolicy DEFAULT = new BindPolicy(BindKind.DEFAULT, Optional.empty(), Set.of());

    /** What a PE is bound to. A host has one board, so binding to it does nothing. */
    public enum BindKind {
        DEFAULT,
        NONE,
        BOARD,
        OBJECT,
        CPU_LIST
    }

    /** What may follow the target. */
    public enum Qualifier {
        OVERLOAD_ALLOWED,
        NO_OVERLOAD,
        IF_SUPPORTED,
        ORDERED
    }

    public BindPolicy {
        qualifiers = Set.copyOf(qualifiers);
        if (qualifiers.containsAll(Set.of(Qualifier.OVERLOAD_ALLOWED, Qualifier.NO_OVERLOAD))) {
            throw new IllegalArgumentException("OVERLOAD-ALLOWED and NO-OVERLOAD conflict. Give only one of them.");
        }
    }

    /**
     * Reads Open MPI 4's and 5's spellings. The target may be left out, as in {@code :overload-allowed}.
     *
     * @throws IllegalArgumentException saying what is wrong
     */
    public static BindPolicy parse(String text) {
        String[] head = text.split(":", 2);
        String word = head[0].isBlank()
                ? "default"
                : PolicyKeywords.match(head[0], PolicyKeywords.withLevels("none", "board", "cpu-list"), "target");
        Set<Qualifier> qualifiers = EnumSet.noneOf(Qualifier.class);
        List<String> names = List.of("overload-allowed", "no-overload", "if-supported", "ordered");
        for (String qualifier : PolicyKeywords.modifiers(head.length == 2 ? head[1] : "")) {
            qualifiers.add(Qualifier.valueOf(constant(PolicyKeywords.match(qualifier, names, "qualifier"))));
        }
        Optional<TopologyLevel> level = PolicyKeywords.level(word);
        return new BindPolicy(
                level.isPresent() ? BindKind.OBJECT : BindKind.valueOf(constant(word)), level, qualifiers);
    }

    boolean has(Qualifier qualifier) {
        return qualifiers.contains(qualifier);
    }

    /** Whether this asks that PEs be left unbound. */
    boolean isOff() {
        return kind == BindKind.NONE || kind == BindKind.BOARD;
    }

    @Override
    public String toString() {
        return (kind == BindKind.DEFAULT ? "" : level.map(PolicyKeywords::spell).orElse(PolicyKeywords.spell(kind)))
                + qualifiers.stream()
                        .sorted()
                        .map(qualifier -> ":" + PolicyKeywords.spell(qualifier))
                        .collect(joining());
    }

    private static String constant(String word) {
        return word.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
