package org.jshmem.monitoring.profile;

/**
 * Why a job ended early, and where one PE stood at that moment.
 *
 * @param reason one line, as the PE was told it
 * @param causedHere whether it was this PE that failed or called globalExit
 * @param routine the longest wait or collective that the end cut short; empty if the PE was in none
 * @param team the collective's team, as {@link TeamName#label} gives it; empty for a wait
 * @param nanos how long the PE had been in that routine
 */
public record EarlyEnd(String reason, boolean causedHere, String routine, String team, long nanos) {}
