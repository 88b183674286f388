package org.jshmem.placement.policies;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.topology.CpuSet;
import org.jshmem.topology.TopologyLevel;

/**
 * A value of {@code --map-by}. It prints as {@code BYSOCKET:SPAN}, and parses that form too.
 *
 * @param level the object of OBJECT and PPR; empty for {@code ppr:N:node}
 * @param perObject the N of {@code ppr:N:object}, and otherwise 0
 * @param modifiers with their values, which are empty for those that take none
 */
public record MapPolicy(MapKind kind, Optional<TopologyLevel> level, int perObject, Map<Modifier, String> modifiers) {
    public static final MapPolicy DEFAULT = new MapPolicy(MapKind.DEFAULT, Optional.empty(), 0, Map.of());

    /** The mapping algorithms. */
    public enum MapKind {
        DEFAULT,
        SLOT,
        NODE,
        BOARD,
        OBJECT,
        PPR,
        SEQ,
        RANKFILE,
        DIST
    }

    /** What may follow a policy's name. Those from PE on take a value. */
    public enum Modifier {
        SPAN,
        OVERSUBSCRIBE,
        NOOVERSUBSCRIBE,
        NOLOCAL,
        HWTCPUS,
        CORECPUS,
        ORDERED,
        PE,
        PE_LIST,
        FILE,
        DEVICE;

        boolean takesValue() {
            return compareTo(PE) >= 0;
        }
    }

    public MapPolicy {
        modifiers = Map.copyOf(modifiers);
        exclude(modifiers, Modifier.OVERSUBSCRIBE, Modifier.NOOVERSUBSCRIBE);
        exclude(modifiers, Modifier.HWTCPUS, Modifier.CORECPUS);
    }

    /**
     * Reads Open MPI 4's and 5's spellings. The policy may be left out, as in {@code :OVERSUBSCRIBE}.
     *
     * @throws IllegalArgumentException saying what is wrong
     */
    public static MapPolicy parse(String text) {
        String[] head = text.split(":", 2);
        if (head[0].isBlank() || head[0].contains("=")) {
            return DEFAULT.withAll(text);
        }
        String word = PolicyKeywords.matchPolicy(
                head[0], PolicyKeywords.withLevels("slot", "node", "board", "ppr", "seq", "rankfile", "dist"));
        String rest = head.length == 2 ? head[1] : "";
        if (word.equals("ppr")) {
            return parsePattern(rest);
        }
        Optional<TopologyLevel> level = PolicyKeywords.level(word);
        MapKind kind = level.isPresent() ? MapKind.OBJECT : MapKind.valueOf(word.toUpperCase(Locale.ROOT));
        return new MapPolicy(kind, level, 0, Map.of()).withAll(rest);
    }

    public boolean has(Modifier modifier) {
        return modifiers.containsKey(modifier);
    }

    public Optional<String> value(Modifier modifier) {
        return Optional.ofNullable(modifiers.get(modifier));
    }

    /**
     * This policy with one more modifier.
     *
     * @throws IllegalArgumentException when the value is bad, or contradicts what the policy has
     */
    public MapPolicy with(Modifier modifier, String value) {
        String name = PolicyKeywords.spell(modifier);
        if (modifier.takesValue() == value.isBlank()) {
            throw new IllegalArgumentException(
                    modifier.takesValue() ? name + " needs a value after '='." : name + " takes no value.");
        }
        String normal =
                switch (modifier) {
                    case PE -> Integer.toString(count(name, value));
                    case PE_LIST -> numbers(value).stream().map(String::valueOf).collect(joining(","));
                    default -> value.strip();
                };
        Map<Modifier, String> all = new EnumMap<>(Modifier.class);
        all.putAll(modifiers);
        String earlier = all.put(modifier, normal);
        if (earlier != null && !earlier.equals(normal)) {
            throw new IllegalArgumentException(name + " is both " + earlier + " and " + normal + ". Give it once.");
        }
        return new MapPolicy(kind, level, perObject, all);
    }

    /** The n of PE=n, or 1. */
    int cpusPerPe() {
        return value(Modifier.PE).map(Integer::parseInt).orElse(1);
    }

    /** The logical CPUs of PE-LIST, in the order given. */
    List<Integer> cpuList() {
        return value(Modifier.PE_LIST).map(MapPolicy::numbers).orElse(List.of());
    }

    @Override
    public String toString() {
        String object = level.map(PolicyKeywords::spell).orElse("NODE");
        StringBuilder text = new StringBuilder(
                switch (kind) {
                    case DEFAULT -> "";
                    case OBJECT -> "BY" + object;
                    case PPR -> "PPR:" + perObject + ":" + object;
                    case SLOT, NODE, BOARD, DIST -> "BY" + kind;
                    case SEQ, RANKFILE -> kind.name();
                });
        for (Modifier modifier : Modifier.values()) {
            value(modifier)
                    .ifPresent(value -> text.append(':')
                            .append(PolicyKeywords.spell(modifier))
                            .append(value.isEmpty() ? "" : "=" + value));
        }
        return text.toString();
    }

    private static MapPolicy parsePattern(String text) {
        String[] fields = text.split("[:,]", 3);
        if (fields.length < 2) {
            throw new IllegalArgumentException("ppr needs a count and an object, as in ppr:2:socket.");
        }
        String object = PolicyKeywords.match(fields[1], PolicyKeywords.withLevels("node", "board"), "object");
        return new MapPolicy(MapKind.PPR, PolicyKeywords.level(object), count("ppr", fields[0]), Map.of())
                .withAll(fields.length == 3 ? fields[2] : "");
    }

    private MapPolicy withAll(String text) {
        List<String> names = Arrays.stream(Modifier.values())
                .map(modifier -> PolicyKeywords.spell(modifier).toLowerCase(Locale.ROOT))
                .toList();
        MapPolicy policy = this;
        for (String word : PolicyKeywords.modifiers(text)) {
            String[] pair = word.split("=", 2);
            Modifier modifier = Modifier.values()[names.indexOf(PolicyKeywords.match(pair[0], names, "modifier"))];
            policy = policy.with(modifier, pair.length == 2 ? pair[1] : "");
        }
        return policy;
    }

    private static int count(String name, String text) {
        try {
            return (int) ValueFormats.integer(text, 1, JobHost.MAX_SLOTS);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("for the count of " + name + ", " + e.getMessage() + ".", e);
        }
    }

    private static List<Integer> numbers(String list) {
        CpuSet seen = CpuSet.EMPTY;
        List<Integer> numbers = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            CpuSet range = CpuSet.parse(item);
            if (range.isEmpty() || range.intersects(seen)) {
                throw new IllegalArgumentException("a CPU list names each CPU once, as in 0-3,8.");
            }
            seen = seen.or(range);
            range.stream().forEach(numbers::add);
        }
        return numbers;
    }

    private static void exclude(Map<Modifier, String> modifiers, Modifier one, Modifier other) {
        if (modifiers.containsKey(one) && modifiers.containsKey(other)) {
            throw new IllegalArgumentException(one + " and " + other + " conflict. Give only one of them.");
        }
    }
}
