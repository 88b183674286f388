package org.jshmem.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.text.TextFile;
import org.jshmem.mca.text.ValueFormats;

/**
 * What must be the same about an entry of a checkpoint when it is saved and when it is restored. It is one line of the
 * manifest.
 *
 * @param types the element type of numbers; or the description of a list's items, or of a map's keys and values
 * @param shape the size of each dimension; empty for a list or a map
 */
public record SavedEntry(String name, EntryKind kind, List<String> types, List<Long> shape) {
    static final int MAX_DIMENSIONS = 32;

    private static final int MAX_NAME_LENGTH = 200;

    /** Each is named after the first word of its line. */
    public enum EntryKind {
        ARRAY,
        REPLICATED,
        DISTRIBUTED,
        LIST,
        MAP;

        boolean holdsValues() {
            return this == LIST || this == MAP;
        }
    }

    public SavedEntry {
        checkName(name);
    }

    static void checkName(String name) {
        if (name.isBlank()
                || name.length() > MAX_NAME_LENGTH
                || !UTF_8.newEncoder().canEncode(name)) {
            throw new IllegalArgumentException(
                    "name '" + TextFile.excerpt(name) + "' is not text of 1 to " + MAX_NAME_LENGTH + " characters");
        }
    }

    static SavedEntry ofNumbers(String name, EntryKind kind, ElementType type, long... shape) {
        if (shape.length == 0
                || shape.length > MAX_DIMENSIONS
                || LongStream.of(shape).anyMatch(size -> size < 0)) {
            throw new IllegalArgumentException("the shape of '" + name + "' is " + Arrays.toString(shape)
                    + ", but must be 1 to " + MAX_DIMENSIONS + " sizes that are not negative");
        }
        return new SavedEntry(
                name,
                kind,
                List.of(ValueFormats.name(type)),
                LongStream.of(shape).boxed().toList());
    }

    /** The inverse of {@link #line}. It throws IllegalArgumentException or IndexOutOfBoundsException. */
    static SavedEntry parse(String line) {
        List<String> words = Stream.of(line.split(" ", 5))
                .map(word -> URLDecoder.decode(word, UTF_8))
                .toList();
        EntryKind kind = ValueFormats.choice(words.getFirst(), EntryKind.class);
        if (kind.holdsValues()) {
            int name = kind == EntryKind.MAP ? 3 : 2;
            return new SavedEntry(words.get(name), kind, words.subList(1, name), List.of());
        }
        long[] shape = Stream.of(words.get(2).split("x", MAX_DIMENSIONS))
                .mapToLong(Long::parseLong)
                .toArray();
        return ofNumbers(words.get(3), kind, ValueFormats.choice(words.get(1), ElementType.class), shape);
    }

    String line() {
        List<String> words = new ArrayList<>(List.of(ValueFormats.name(kind)));
        words.addAll(types);
        if (!shape.isEmpty()) {
            words.add(sizes("x"));
        }
        words.add(name);
        return words.stream().map(word -> URLEncoder.encode(word, UTF_8)).collect(Collectors.joining(" "));
    }

    ElementType elementType() {
        return ValueFormats.choice(types.getFirst(), ElementType.class);
    }

    /** How many numbers of each PE's line in the manifest are about this entry. */
    int partNumbers() {
        return switch (kind) {
            case ARRAY, REPLICATED -> 0;
            case DISTRIBUTED -> 2 * shape.size();
            case LIST, MAP -> 2;
        };
    }

    /** Such as "long[10]", "distributed double[40][50]" or "a list". */
    public String declaration() {
        return kind.holdsValues()
                ? "a " + noun()
                : (kind == EntryKind.ARRAY ? "" : ValueFormats.name(kind) + " ") + types.getFirst() + "[" + sizes("][")
                        + "]";
    }

    /** Such as "array 'grid'" or "map 'counts'". */
    String title() {
        return noun() + " '" + name + "'";
    }

    private String noun() {
        return kind.holdsValues() ? ValueFormats.name(kind) : "array";
    }

    private String sizes(String separator) {
        return shape.stream().map(String::valueOf).collect(Collectors.joining(separator));
    }
}
