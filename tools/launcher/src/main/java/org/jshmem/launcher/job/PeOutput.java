package org.jshmem.launcher.job;

import org.jshmem.launcher.node.Node.Channel;

/** Takes what the PEs write. Any thread may call it, but only one at a time for each stream. */
@FunctionalInterface
interface PeOutput {
    /** Takes a PE's next bytes; none mean the end of its stream. */
    void accept(int rank, Channel channel, byte[] bytes);

    default PeOutput andThen(PeOutput next) {
        return (rank, channel, bytes) -> {
            accept(rank, channel, bytes);
            next.accept(rank, channel, bytes);
        };
    }
}
