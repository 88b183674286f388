package org.jshmem.transport.ofi;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.memheap.ProcessLimits;

/** The limit that {@code ulimit -l} sets on the memory that an RDMA device may pin for this process. */
final class LockedMemory {
    private static final long SCARCE_BYTES = 128 << 20;

    private LockedMemory() {}

    /** Whether this host has a device that pins memory, and so little may be pinned that buffers must be small. */
    static boolean isScarce() {
        return ProcessLimits.lockedMemory() < SCARCE_BYTES && Files.isDirectory(Path.of("/dev/infiniband"));
    }

    /** What to do when pinning may have failed. It is empty if there is no limit. */
    static String advice() {
        long limit = ProcessLimits.lockedMemory();
        return limit == ProcessLimits.NONE
                ? ""
                : "RDMA pins the symmetric heap and its own buffers, and 'ulimit -l' allows this process "
                        + ValueFormats.bytes(limit) + ". Raise it on every host, as with 'ulimit -l unlimited', or"
                        + " memlock in /etc/security/limits.conf, or --ulimit memlock=-1 for Docker.";
    }
}
