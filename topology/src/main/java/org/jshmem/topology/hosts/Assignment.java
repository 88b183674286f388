package org.jshmem.topology.hosts;

import java.util.Optional;

/** One rank's host and perhaps its CPUs, as a line of a rankfile or hostfile gives them. */
public record Assignment(Host host, Optional<SlotList> cpus, Origin origin) {}
