package org.jshmem.bootstrap.hub;

import org.jshmem.bootstrap.job.JobEnding;
import org.jspecify.annotations.Nullable;

/** What the hub knows of one PE. Only the hub's thread touches it. */
final class PeState {
    /** How far a PE has come. */
    enum Stage {
        ABSENT,
        JOINED,
        FINISHED
    }

    private static final int SIGNALLED = 128;
    private static final int LAST_SIGNAL = 64;
    private static final int SIGKILL = 9;
    private static final int SIGXCPU = 24;

    final int rank;
    Stage stage = Stage.ABSENT;
    String host = "";
    /** Whether the process is known to have ended. */
    boolean gone;

    @Nullable
    HubConnection connection;
    /** Its offer for the exchange under way. */
    @Nullable
    HubMessage offer;
    /** What its shutdown hook said. */
    @Nullable
    String shutdownCause;

    PeState(int rank) {
        this.rank = rank;
    }

    String name() {
        return "PE " + rank + (host.isEmpty() ? "" : " (" + host + ")");
    }

    void send(byte[] message) {
        if (connection != null) {
            connection.send(message);
        }
    }

    JobEnding failure(String what, String advice) {
        return JobEnding.failure(rank, name() + " " + what, advice);
    }

    /** The ending that this PE's exit without finish() means. */
    JobEnding exitedWith(int status) {
        String what = "exited with status " + status + (stage == Stage.JOINED ? " without calling finish()" : "");
        String advice = "";
        if (shutdownCause != null) {
            what = shutdownCause + " (exit status " + status + ")";
        } else if (status > SIGNALLED && status <= SIGNALLED + LAST_SIGNAL) {
            what = "was killed by signal " + (status - SIGNALLED);
            if (status == SIGNALLED + SIGKILL) {
                advice = "If nobody sent that signal, the host or its cgroup may have run out of memory.";
            } else if (status == SIGNALLED + SIGXCPU) {
                advice = "It has used all the CPU time that 'ulimit -t' allows.";
            }
        }
        return new JobEnding(rank, status == 0 ? 1 : status, false, name() + " " + what, advice);
    }
}
