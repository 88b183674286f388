package org.jshmem.transport.ofi;

import static org.jshmem.transport.ofi.NativeCalls.call;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jshmem.mca.errors.Fault;

/**
 * Where the agent sleeps until the provider has work, or another thread wakes it. It uses {@code poll} and an eventfd,
 * since libfabric's own blocking read would hold the fabric's lock.
 */
final class AgentSleep {
    private static final MemorySegment POLL = NativeCalls.libc("poll");
    private static final MemorySegment EVENT_READ = NativeCalls.libc("eventfd_read");
    private static final MemorySegment EVENT_WRITE = NativeCalls.libc("eventfd_write");
    private static final int EFD_CLOEXEC = 0x80000;
    private static final short POLLIN = 1;

    /** Providers retry and time out only when they are called, so the agent looks now and then. */
    private static final long MAX_MILLIS = 100;

    private final Fabric fabric;

    /** The provider's struct pollfd, the event's, a word for the event's count, and the provider's again for peeks. */
    private final MemorySegment descriptors;

    /** Written under this object's lock, and never while the agent runs. */
    private int event = -1;

    AgentSleep(Fabric fabric) {
        this.fabric = fabric;
        this.descriptors = fabric.allocate(32);
    }

    synchronized void open() {
        event = (int) call(NativeCalls.libc("eventfd"), 0, EFD_CLOEXEC, 0);
        if (event < 0) {
            throw new Fault(Fault.FaultKind.SYSTEM, "Cannot open the transport ofi. Is 'ulimit -n' too low?");
        }
        watch(0, fabric.waitDescriptor());
        watch(8, event);
        watch(24, fabric.waitDescriptor());
    }

    /** Sleeps for at most so long, where 0 is no limit. Returns whether the provider has work. */
    boolean sleep(long millis) {
        if (!fabric.maySleep()) {
            return true;
        }
        long limit = fabric.waitDescriptor() < 0 ? 1 : millis == 0 ? MAX_MILLIS : Math.min(millis, MAX_MILLIS);
        if ((int) call(POLL, descriptors.address(), 2, limit) <= 0) {
            return false;
        }
        if (isReady(8)) {
            call(EVENT_READ, event, descriptors.address() + 16, 0);
        }
        return isReady(0);
    }

    /** Whether the provider has work now. One thread at a time may ask, even while the agent sleeps. */
    boolean peek() {
        return (int) call(POLL, descriptors.address() + 24, 1, 0) > 0;
    }

    /** Ends the sleep, or else the next one. */
    synchronized void wake() {
        if (event >= 0) {
            call(EVENT_WRITE, event, 1, 0);
        }
    }

    synchronized void close() {
        if (event >= 0) {
            call(NativeCalls.libc("close"), event);
            event = -1;
        }
    }

    private void watch(int at, int descriptor) {
        descriptors.set(ValueLayout.JAVA_INT, at, descriptor);
        descriptors.set(ValueLayout.JAVA_SHORT, at + 4, POLLIN);
    }

    private boolean isReady(int at) {
        return descriptors.get(ValueLayout.JAVA_SHORT, at + 6) != 0;
    }
}
