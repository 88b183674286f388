package org.jshmem.transport.ofi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.mca.text.ValueFormats;

/** The limit that {@code ulimit -l} sets on the memory that an RDMA device may pin for this process. */
final class LockedMemory {
    private static final int RLIMIT_MEMLOCK = 8;
    private static final long SCARCE_BYTES = 128 << 20;

    private LockedMemory() {}

    /** Whether this host has a device that pins memory, and so little may be pinned that buffers must be small. */
    static boolean isScarce() {
        return limit() < SCARCE_BYTES && Files.isDirectory(Path.of("/dev/infiniband"));
    }

    /** What to do when pinning may have failed. It is empty if there is no limit. */
    static String advice() {
        long limit = limit();
        return limit == Long.MAX_VALUE
                ? ""
                : "RDMA pins the symmetric heap and its own buffers, and 'ulimit -l' allows this process "
                        + ValueFormats.bytes(limit) + ". Raise it on every host, as with 'ulimit -l unlimited', or"
                        + " memlock in /etc/security/limits.conf, or --ulimit memlock=-1 for Docker.";
    }

    private static long limit() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(ValueLayout.JAVA_LONG, 2);
            NativeCalls.call(NativeCalls.libc("getrlimit"), RLIMIT_MEMLOCK, limits.address(), 0);
            long soft = limits.get(ValueLayout.JAVA_LONG, 0);
            return soft < 0 ? Long.MAX_VALUE : soft;
        }
    }
}
