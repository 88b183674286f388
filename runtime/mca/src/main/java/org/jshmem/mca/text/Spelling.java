package org.jshmem.mca.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Finds what a misspelt name was meant to be. */
public final class Spelling {
    private static final int MAX_COMPARED = 100;

    private Spelling() {}

    /** " Did you mean x?" for the nearest name, or nothing when there are no names. */
    public static String suggest(String word, Collection<String> names) {
        String lower = word.substring(0, Math.min(word.length(), MAX_COMPARED)).toLowerCase(Locale.ROOT);
        return names.stream()
                .min(Comparator.comparingInt(name -> distance(lower, name)))
                .map(name -> " Did you mean " + name + "?")
                .orElse("");
    }

    /** Whether a word is one slip of the fingers from a name, or two from a long name. */
    public static boolean isNear(String word, String name) {
        int slips = name.length() < 8 ? 1 : 2;
        return Math.abs(word.length() - name.length()) <= slips && distance(word, name) <= slips;
    }

    /** Insertions, deletions, substitutions and swaps of neighbours that turn one word into the other. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int substitution = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(substitution, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
