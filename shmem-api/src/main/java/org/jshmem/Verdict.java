package org.jshmem;

import org.jshmem.collectives.Call;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.Group;
import org.jshmem.collectives.Operator;
import org.jspecify.annotations.Nullable;

/** Makes a step that failed on any PE fail on all, with the same words. */
final class Verdict {
    private Verdict() {}

    /**
     * Collective, and a sync that checks the three numbers.
     *
     * @param failure why this PE's part failed, or null
     * @return the lowest failed PE's words, or null if none failed
     */
    static @Nullable String reach(Group group, Call call, long a, long b, long c, @Nullable String failure) {
        long vote = group.agree(call, a, b, c, failure == null ? 0 : group.size() - group.rank());
        if (vote == 0) {
            return null;
        }
        return announce(group, String.valueOf(failure), group.size() - (int) vote);
    }

    /** Collective: gives every PE the speaker's words. */
    static String announce(Group group, String speech, int speaker) {
        String own = speaker == group.rank() ? speech : "";
        long[] text = new long[(int) group.broadcastValue(ElementType.LONG, own.length(), speaker)];
        for (int i = 0; i < own.length(); i++) {
            text[i] = own.charAt(i);
        }
        group.reduceArray(Operator.OR, ElementType.LONG, text, text.length);
        StringBuilder words = new StringBuilder();
        for (long letter : text) {
            words.append((char) letter);
        }
        return words.toString();
    }
}
