package org.jshmem.mca;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/**
 * A framework's include list: empty for all components, {@code a,b} for only these, {@code ^a,b} for all but these.
 *
 * @param names sorted, since their order gives no preference
 */
public record ComponentSelector(boolean excludes, List<String> names) {
    public static ComponentSelector parse(String text) {
        String list = text.strip().toLowerCase(Locale.ROOT);
        boolean excludes = list.startsWith("^");
        if (list.indexOf('^', 1) > 0) {
            throw new IllegalArgumentException("^ negates the whole list, so it can only come first, as in ^a,b");
        }
        List<String> names = Arrays.stream(list.substring(excludes ? 1 : 0).split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .sorted()
                .toList();
        // A name to avoid need not be known, so anything else that got among the names would pass unnoticed.
        for (String name : names) {
            if (!name.chars().allMatch(c -> (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '_' || c == '-')) {
                throw new IllegalArgumentException("expected only names and commas, as in a,b or ^a,b");
            }
        }
        return new ComponentSelector(excludes || names.isEmpty(), names);
    }

    public boolean admits(String name) {
        return names.contains(name) != excludes;
    }

    @Override
    public String toString() {
        return (excludes && !names.isEmpty() ? "^" : "") + String.join(",", names);
    }
}
