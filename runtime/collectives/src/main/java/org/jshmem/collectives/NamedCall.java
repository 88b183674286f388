package org.jshmem.collectives;

import java.util.Arrays;

/**
 * A call of a library that is built on the API, such as a grid's sum. Its steps are ordinary collectives, which
 * reports and profiles show as this one call.
 *
 * @param name what a profile calls it, such as {@code DoubleGrid.sum}
 * @param subject its identity, which the PEs compare, and its description for messages
 */
public record NamedCall(String name, CallSubject subject) {
    /** PEs match if they give the same name and the same arguments. The description may differ between them. */
    public static NamedCall of(String name, String description, long... arguments) {
        long identity = Arrays.stream(arguments).reduce(name.hashCode(), (sum, next) -> CallSignature.mix(sum) + next);
        return new NamedCall(name, new CallSubject(CallSignature.mix(identity), description, ""));
    }
}
