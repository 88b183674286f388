package org.jshmem.launcher.job;

import java.io.IOException;
import org.jshmem.bootstrap.Ending;
import org.jshmem.launcher.node.Signal;
import org.jshmem.memheap.ProcessLimits;
import org.jshmem.topology.Topology;
import org.jshmem.topology.hosts.Host;

/** Something that the thread of an {@link Attempt} must act on. Other threads only queue these. */
sealed interface Event {
    record Reached(Host host, Topology topology, ProcessLimits limits) implements Event {}

    record Exited(Host host, int rank, int status) implements Event {}

    record Done(Host host) implements Event {}

    record Lost(Host host, String why) implements Event {}

    /** The hub's verdict. */
    record Ended(Ending ending) implements Event {}

    record Signalled(Signal signal) implements Event {}

    /** The user's stdout or stderr takes no more. */
    record Unwritable(IOException cause) implements Event {}
}
