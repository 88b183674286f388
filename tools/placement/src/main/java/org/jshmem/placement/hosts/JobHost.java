package org.jshmem.placement.hosts;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * One host of a job.
 *
 * @param name as the user wrote it, and safe to pass to ssh: it never starts with a dash or holds a shell's special
 *     characters
 * @param label what reports call it: the name without its domain, unless that would be ambiguous
 * @param local whether the launcher runs there
 * @param slots how many PEs it takes without oversubscription; when empty, one per CPU
 * @param maxSlots how many PEs it takes even with oversubscription
 * @param user who logs in
 * @param port where its ssh server listens
 */
public record JobHost(
        String name,
        String label,
        boolean local,
        OptionalInt slots,
        OptionalInt maxSlots,
        Optional<String> user,
        OptionalInt port) {

    /** The most PEs that a job, and so a host, can have. */
    public static final int MAX_SLOTS = 65_536;
}
