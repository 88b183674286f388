package org.jshmem.monitoring.profile;

/**
 * One PE's operations of one kind on one peer. They count at the PE that starts them, whichever way the data moves.
 *
 * @param peer a world rank
 */
public record PeerTraffic(int peer, OperationKind operation, PowerOfTwoHistogram sizes) {}
