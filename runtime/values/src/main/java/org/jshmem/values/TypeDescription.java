package org.jshmem.values;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A value type as one line of text, which may be stored. Two types are the same exactly when their texts are equal.
 *
 * <pre>
 * #0[]; record(id: long, tags: Map&lt;String,#1&gt;, shape: #2); enum(RED, GREEN); sealed(Dot: #3); record()
 * </pre>
 *
 * The type comes first, and then the definitions that it refers to, numbered from 0 in the order of their first mention.
 * A record's, enum's or interface's own name plays no part, so types that are the same share one definition.
 */
public record TypeDescription(String text) {
    private static final String SEPARATOR = "; ";
    private static final Pattern REFERENCE = Pattern.compile("#(\\d{1,9})");
    private static final Pattern DEFINITION = Pattern.compile("(record|enum|sealed)\\((.*)\\)");

    /** A type in each of two descriptions, and the components and members that lead to both. */
    private record TypePair(String path, String mine, String theirs) {}

    /** A definition's kind, and the name and type of each part. An enum's constants have empty types. */
    private record Definition(String kind, List<String> names, List<String> types) {}

    static TypeDescription of(String expression, List<String> definitions) {
        int[] kinds = sameTypes(definitions);
        List<Integer> mentioned = new ArrayList<>();
        Map<Integer, Integer> numberOfKind = new HashMap<>();
        IntUnaryOperator number = old -> numberOfKind.computeIfAbsent(kinds[old], _ -> {
            mentioned.add(old);
            return mentioned.size() - 1;
        });
        StringBuilder text = new StringBuilder(renumber(expression, number));
        for (int i = 0; i < mentioned.size(); i++) {
            text.append(SEPARATOR).append(renumber(definitions.get(mentioned.get(i)), number));
        }
        return new TypeDescription(text.toString());
    }

    /**
     * The first difference from another type, if there is one, such as "Visit.depth is long here, but int in the
     * checkpoint". The three names are that example's "Visit", "here" and "in the checkpoint".
     *
     * @throws MalformedValueException if the texts differ, and one of them describes no type
     */
    public Optional<String> difference(TypeDescription other, String name, String here, String there) {
        if (equals(other)) {
            return Optional.empty();
        }
        List<String> mine = List.of(text.split(SEPARATOR, -1));
        List<String> theirs = List.of(other.text.split(SEPARATOR, -1));
        Set<List<Integer>> seen = new HashSet<>();
        Queue<TypePair> pairs = new ArrayDeque<>(List.of(new TypePair(name, mine.getFirst(), theirs.getFirst())));
        for (TypePair pair = pairs.poll(); pair != null; pair = pairs.poll()) {
            String myKind = outline(pair.mine(), mine);
            String theirKind = outline(pair.theirs(), theirs);
            if (!myKind.equals(theirKind)) {
                return Optional.of(pair.path() + " is " + myKind + " " + here + ", but " + theirKind + " " + there);
            }
            Matcher left = REFERENCE.matcher(pair.mine());
            Matcher right = REFERENCE.matcher(pair.theirs());
            while (left.find() && right.find()) {
                Definition a = definition(mine, left.group(1));
                Definition b = definition(theirs, right.group(1));
                if (!a.names().equals(b.names())) {
                    return Optional.of(pair.path() + " has the " + partsOf(a.kind()) + " " + a.names() + " " + here
                            + ", but " + b.names() + " " + there);
                }
                if (seen.add(List.of(Integer.valueOf(left.group(1)), Integer.valueOf(right.group(1))))) {
                    for (int i = 0; i < a.names().size(); i++) {
                        String path = pair.path() + "." + a.names().get(i);
                        pairs.add(new TypePair(path, a.types().get(i), b.types().get(i)));
                    }
                }
            }
        }
        throw new MalformedValueException("damaged description of a type: its definitions are out of order");
    }

    /** Numbers the definitions so that equal types get one number: splits them, as one minimises an automaton. */
    private static int[] sameTypes(List<String> definitions) {
        int[] kinds = new int[definitions.size()];
        for (int count = 1; ; ) {
            int[] before = kinds.clone();
            Map<String, Integer> distinct = new HashMap<>();
            for (int i = 0; i < kinds.length; i++) {
                kinds[i] = distinct.computeIfAbsent(renumber(definitions.get(i), n -> before[n]), _ -> distinct.size());
            }
            if (distinct.size() <= count) {
                return kinds;
            }
            count = distinct.size();
        }
    }

    private static String renumber(String text, IntUnaryOperator number) {
        return REFERENCE.matcher(text).replaceAll(found -> "#" + number.applyAsInt(Integer.parseInt(found.group(1))));
    }

    /** An expression with each reference replaced by its kind, such as {@code List<record>}. */
    private static String outline(String expression, List<String> all) {
        return REFERENCE
                .matcher(expression)
                .replaceAll(found -> definition(all, found.group(1)).kind());
    }

    private static Definition definition(List<String> all, String number) {
        int index = Integer.parseInt(number) + 1;
        Matcher matcher = DEFINITION.matcher(index < all.size() ? all.get(index) : "");
        if (!matcher.matches()) {
            throw new MalformedValueException("damaged description of a type: #" + number + " has no definition");
        }
        Definition definition = new Definition(matcher.group(1), new ArrayList<>(), new ArrayList<>());
        for (String part : matcher.group(2).split(", ")) {
            String[] nameAndType = part.split(": ", 2);
            definition.names().add(nameAndType[0]);
            definition.types().add(nameAndType.length == 2 ? nameAndType[1] : "");
        }
        return definition;
    }

    private static String partsOf(String kind) {
        return switch (kind) {
            case "record" -> "components";
            case "enum" -> "constants";
            default -> "members";
        };
    }
}
