package org.jshmem.runtime;

import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.ReduceOperator;
import org.jspecify.annotations.Nullable;

/** Makes a step that failed on any PE fail on all, with the same words. Use it within a compound call. */
public final class FailureVote {
    private FailureVote() {}

    /**
     * Collective, and a sync that checks the three numbers.
     *
     * @param failure why this PE's part failed, or null
     * @return the lowest failed PE's words, or null if none failed
     */
    static @Nullable String reach(
            CollectiveGroup group, CollectiveCall call, long a, long b, long c, @Nullable String failure) {
        return count(group, group.agree(call, a, b, c, vote(group, failure)), failure);
    }

    /** The same for a later step of a call that all PEs have entered. */
    public static @Nullable String reachWithin(CollectiveGroup group, CollectiveCall call, @Nullable String failure) {
        return reach(group, call, 0, 0, 0, failure);
    }

    /** Gives every PE the speaker's words, within a call that all PEs have entered. */
    public static String announce(CollectiveGroup group, String speech, int speaker) {
        String own = speaker == group.rank() ? speech : "";
        long length = group.broadcastValue(ElementType.LONG, own.length(), speaker);
        long[] text = new long[(int) length];
        for (int i = 0; i < own.length(); i++) {
            text[i] = own.charAt(i);
        }
        group.reduceArray(ReduceOperator.OR, ElementType.LONG, text, text.length);
        StringBuilder words = new StringBuilder();
        for (long letter : text) {
            words.append((char) letter);
        }
        return words.toString();
    }

    private static long vote(CollectiveGroup group, @Nullable String failure) {
        return failure == null ? 0 : group.size() - group.rank();
    }

    private static @Nullable String count(CollectiveGroup group, long highestVote, @Nullable String failure) {
        return highestVote == 0 ? null : announce(group, String.valueOf(failure), group.size() - (int) highestVote);
    }
}
