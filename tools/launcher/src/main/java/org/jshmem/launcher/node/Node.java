package org.jshmem.launcher.node;

import org.jshmem.memheap.ProcessLimits;
import org.jshmem.topology.Topology;

/** One host's share of one attempt at a job. No method waits for the host. */
public interface Node extends AutoCloseable {
    /** What a node tells, from any thread. After {@link #start} it ends with {@code done} or {@code lost}. */
    interface Listener {
        /** The host answers, and is ready for {@link #start}. */
        void reached(Topology topology, ProcessLimits limits);

        /** Bytes from a PE, cut anywhere; none at the end of the stream. It blocks while the user's side is full. */
        void output(int rank, Channel channel, byte[] bytes);

        void exited(int rank, int status);

        /** All PEs and what they started have exited, their output and files are delivered, and the host is clean. */
        void done();

        /** The host failed, or is out of reach. */
        void lost(String why);
    }

    /** A PE's two streams. */
    enum Channel {
        OUT,
        ERR;

        public String streamName() {
            return this == OUT ? "stdout" : "stderr";
        }
    }

    void start(NodeLaunch launch);

    /** Sends a signal, such as "TERM", to the PEs that still run. "KILL" takes all that they started too. */
    void signal(String name);

    /** Kills whatever still runs. */
    @Override
    void close();
}
