package org.jshmem.topology.placement;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jshmem.topology.Level;

/**
 * A value of {@code --bind-to}. It prints as {@code CORE:IF-SUPPORTED}, and parses that form too.
 *
 * @param level the object of OBJECT
 */
public record BindPolicy(Kind kind, Optional<Level> level, Set<Qualifier> qualifiers) {
    public static final BindPolicy DEFAULT = new BindPolicy(Kind.DEFAULT, Optional.empty(), Set.of());

    /** What a PE is bound to. A host has one board, so binding to it does nothing. */
    public enum Kind {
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
                : Words.match(head[0], Words.withLevels("none", "board", "cpu-list"), "target");
        Set<Qualifier> qualifiers = EnumSet.noneOf(Qualifier.class);
        List<String> names = List.of("overload-allowed", "no-overload", "if-supported", "ordered");
        for (String qualifier : Words.modifiers(head.length == 2 ? head[1] : "")) {
            qualifiers.add(Qualifier.valueOf(constant(Words.match(qualifier, names, "qualifier"))));
        }
        Optional<Level> level = Words.level(word);
        return new BindPolicy(level.isPresent() ? Kind.OBJECT : Kind.valueOf(constant(word)), level, qualifiers);
    }

    boolean has(Qualifier qualifier) {
        return qualifiers.contains(qualifier);
    }

    /** Whether this asks that PEs be left unbound. */
    boolean isOff() {
        return kind == Kind.NONE || kind == Kind.BOARD;
    }

    @Override
    public String toString() {
        return (kind == Kind.DEFAULT ? "" : level.map(Words::spell).orElse(Words.spell(kind)))
                + qualifiers.stream()
                        .sorted()
                        .map(qualifier -> ":" + Words.spell(qualifier))
                        .collect(joining());
    }

    private static String constant(String word) {
        return word.toUpperCase(Locale.ROOT).replace('-', '_');
    }
}
