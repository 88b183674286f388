package org.jshmem.placement.hosts;

import java.util.Optional;

/** One rank's host and perhaps its CPUs, as a line of a rankfile or hostfile gives them. */
public record RankAssignment(JobHost host, Optional<SlotList> cpus, InputLocation origin) {}
