package org.jshmem.checkpoint;

import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.spml.PeEnvironment;

/** What all of one PE's checkpoints have in common. */
public final class CheckpointPe {
    final PeEnvironment environment;
    final CollectiveGroup world;

    public CheckpointPe(PeEnvironment environment, CollectiveGroup world) {
        this.environment = environment;
        this.world = world;
    }

    int rank() {
        return environment.rank();
    }

    int jobPes() {
        return environment.size();
    }
}
