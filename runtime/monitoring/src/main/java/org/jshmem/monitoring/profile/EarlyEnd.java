package org.jshmem.monitoring.profile;

import java.util.List;

/**
 * Why a job ended early, and where one PE stood at that moment.
 *
 * @param reason one line, as the PE was told it
 * @param causedHere whether it was this PE that failed or called globalExit
 * @param routine the innermost wait, call, loop or handler that the end cut short; empty if the PE was in none
 * @param team the innermost call's team, as {@link TeamName#label} gives it; empty outside calls
 * @param nanos how long the PE had been waiting or working there
 * @param working whether it was at work there, and not waiting
 * @param within the calls, loops and handlers around the routine, the innermost first
 */
public record EarlyEnd(
        String reason,
        boolean causedHere,
        String routine,
        String team,
        long nanos,
        boolean working,
        List<String> within) {
    /** The routine, and the name in a trace, of a wait for the neighbours' halos. */
    public static final String HALOS = "halos";

    /** A PE that was waiting in a routine that the program called itself, or was in none. */
    public EarlyEnd(String reason, boolean causedHere, String routine, String team, long nanos) {
        this(reason, causedHere, routine, team, nanos, false, List.of());
    }
}
