package org.jshmem.checkpoint;

import java.util.function.Consumer;
import org.jshmem.bootstrap.job.AttemptId;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.spml.PeEnvironment;

/** What all of one PE's checkpoints have in common. */
public final class CheckpointPe {
    final PeEnvironment environment;
    final CollectiveGroup world;
    final FolderLocks locks = new FolderLocks(AttemptId.ofProcess());
    final SaveHistory history;

    private volatile long signalsAnswered = SaveSignal.count();

    /** A collective step that throws on all PEs if a mailbox has unhandled messages. */
    final Consumer<CollectiveCall> drainCheck;

    public CheckpointPe(
            PeEnvironment environment,
            CollectiveGroup world,
            SaveHistory history,
            Consumer<CollectiveCall> drainCheck) {
        this.history = history;
        this.drainCheck = drainCheck;
        this.environment = environment;
        this.world = world;
    }

    /** The count of {@link SaveSignal} at this PE's last save. A checkpoint that is named later starts from there. */
    public long signalsAnswered() {
        return signalsAnswered;
    }

    /** Lets other jobs use this job's folders. */
    public void releaseFolders() {
        locks.releaseAll();
    }

    void answerSignals() {
        signalsAnswered = SaveSignal.count();
    }

    int rank() {
        return environment.rank();
    }

    String hostOf(int pe) {
        return environment.sites().get(pe).hostName();
    }

    /** The last PE that is not on PE 0's host, or the last of all if there is only one host. */
    int farthestFromCoordinator() {
        int pe = jobPes() - 1;
        while (pe > 0 && hostOf(pe).equals(hostOf(0))) {
            pe--;
        }
        return pe > 0 ? pe : jobPes() - 1;
    }

    int jobPes() {
        return environment.size();
    }
}
