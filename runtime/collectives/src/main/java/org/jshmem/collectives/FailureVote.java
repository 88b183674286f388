package org.jshmem.collectives;

import org.jspecify.annotations.Nullable;

/**
 * Makes a step that failed on any PE fail on all, with the same words. Each method is collective, and belongs inside a
 * {@linkplain CollectiveGroup#compound compound} call. It takes why this PE's part failed, or null, and returns the
 * words of the lowest PE that failed, or null if none did.
 */
public final class FailureVote {
    private FailureVote() {}

    public static @Nullable String firstFailure(CollectiveGroup group, CollectiveCall call, @Nullable String own) {
        return firstFailure(group, call, 0, 0, 0, own);
    }

    /** Also checks that all PEs give the same three numbers. */
    public static @Nullable String firstFailure(
            CollectiveGroup group, CollectiveCall call, long a, long b, long c, @Nullable String own) {
        return winningWords(group, group.agree(call, a, b, c, vote(group, own)), own);
    }

    /** Also checks that all PEs have the same subject and root. */
    public static @Nullable String firstFailure(SubjectCall steps, @Nullable String own) {
        CollectiveGroup group = steps.group();
        return winningWords(group, steps.reduce(ReduceOperator.MAX, vote(group, own)), own);
    }

    /** The lower a failed PE's rank, the higher its vote. */
    private static long vote(CollectiveGroup group, @Nullable String failure) {
        return failure == null ? 0 : group.size() - group.rank();
    }

    private static @Nullable String winningWords(CollectiveGroup group, long highestVote, @Nullable String failure) {
        if (highestVote == 0) {
            return null;
        }
        int winner = group.size() - (int) highestVote;
        String own = winner == group.rank() ? String.valueOf(failure) : "";
        long[] letters = new long[(int) group.broadcastValue(ElementType.LONG, own.length(), winner)];
        for (int i = 0; i < own.length(); i++) {
            letters[i] = own.charAt(i);
        }
        group.reduceArray(ReduceOperator.OR, ElementType.LONG, letters, letters.length);
        StringBuilder words = new StringBuilder();
        for (long letter : letters) {
            words.append((char) letter);
        }
        return words.toString();
    }
}
