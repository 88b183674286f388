package org.jshmem.launcher.job;

import java.io.IOException;
import org.jshmem.bootstrap.job.JobEnding;
import org.jshmem.launcher.node.Signal;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.placement.hosts.JobHost;
import org.jshmem.topology.Topology;

/** Something that the thread of an {@link JobAttempt} must act on. Other threads only queue these. */
sealed interface AttemptEvent {
    record Reached(JobHost host, Topology topology, ProcessLimits limits) implements AttemptEvent {}

    record Exited(JobHost host, int rank, int status) implements AttemptEvent {}

    record Done(JobHost host) implements AttemptEvent {}

    record Lost(JobHost host, String why) implements AttemptEvent {}

    /** The first cause that the hub found. */
    record Ended(JobEnding ending) implements AttemptEvent {}

    record Signalled(Signal signal) implements AttemptEvent {}

    /** The user's stdout or stderr takes no more. */
    record Unwritable(IOException cause) implements AttemptEvent {}
}
