package org.jshmem.monitoring.profile;

/**
 * What is needed to judge a PE's times.
 *
 * @param separatesWork false up to release 1.1.0, in which a wait included the handlers and other work within it, and
 *     a mailbox's messages were counted only in batches, as the library's traffic
 * @param sharesCpus whether more PEs may run on this PE's CPUs than there are CPUs
 * @param rdmaDevice a device of its host that has an active port, or nothing
 */
public record RunConditions(boolean separatesWork, boolean sharesCpus, String rdmaDevice) {
    public static final RunConditions NOT_RECORDED = new RunConditions(false, false, "");
}
