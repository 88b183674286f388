package org.jshmem.transport.ofi;

import static org.jshmem.transport.ofi.NativeCalls.call;
import static org.jshmem.transport.ofi.NativeCalls.getInt;
import static org.jshmem.transport.ofi.NativeCalls.getLong;
import static org.jshmem.transport.ofi.NativeCalls.method;
import static org.jshmem.transport.ofi.NativeCalls.setLong;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jshmem.mca.errors.Fault;
import org.jshmem.net.JobNetwork;
import org.jshmem.spml.SpinLock;

/**
 * One PE's open endpoint in libfabric, with its completion queue and its registered memory. Thread-safe: every call of
 * the library is made under one lock, and none after {@link #close}, so a thread that outlives its PE cannot crash the
 * JVM.
 *
 * <p>libfabric's header makes its calls through tables of pointers, so here each names a table and a slot by their byte
 * offsets. A method that posts an operation returns 0, or {@link Libfabric#EAGAIN} to ask for a poll and another try, or
 * another negative error.
 */
final class Fabric {
    /** The most that {@link #readCompletions} returns. */
    static final int MAX_COMPLETIONS = 16;

    /** What a read or a write returns if its local memory is no longer registered. */
    static final long DEREGISTERED = 1;

    private static final long FI_READ = 1L << 8;
    private static final long FI_WRITE = 1L << 9;
    private static final long FI_RECV = 1L << 10;
    private static final long FI_SEND = 1L << 11;
    private static final long FI_REMOTE_READ = 1L << 12;
    private static final long FI_REMOTE_WRITE = 1L << 13;
    private static final long FI_COMPLETION = 1L << 24;
    private static final long FI_DELIVERY_COMPLETE = 1L << 28;
    private static final long FI_ADDR_UNSPEC = -1;
    private static final int FI_GETWAIT = 5;
    private static final int FI_ENABLE = 6;
    private static final int FI_CQ_FORMAT_MSG = 2;
    private static final int FI_WAIT_NONE = 0;
    private static final int FI_WAIT_FD = 3;
    private static final int FI_EAVAIL = -259;

    private static final int COMPLETION_BYTES = 24;
    private static final int SCRATCH_BYTES = 512;

    /** Room for the completions of all that can be under way at once. */
    private static final int QUEUE_ENTRIES = 1024;

    /**
     * Memory that the device may reach.
     *
     * @param descriptor what this PE passes with the memory
     * @param key what peers pass
     * @param remoteAddress what peers call the first byte
     */
    record Registration(long handle, long descriptor, long key, long remoteAddress) {}

    final Libfabric library;
    final String providerName;
    final boolean usesSockets;
    final long injectBytes;
    final long maxTransferBytes;

    private final boolean usesVirtualAddresses;
    private final boolean bindsMemoryToEndpoint;
    private final long keyMask;
    private final SecureRandom keys = new SecureRandom();
    private final SpinLock lock = new SpinLock();

    /** The collector frees it, so memory that a late thread still names stays valid. */
    private final Arena arena = Arena.ofAuto();

    private final MemorySegment scratchMemory = arena.allocate(SCRATCH_BYTES, Long.BYTES);
    private final long scratch = scratchMemory.address();
    private final MemorySegment completions = arena.allocate((long) MAX_COMPLETIONS * COMPLETION_BYTES, Long.BYTES);

    /** The newest first, which is the order in which to close them. */
    private final Deque<Long> opened = new ArrayDeque<>();

    /** By identity, since a new one may have the same addresses as one that was closed. */
    private final Set<Registration> registrations = Collections.newSetFromMap(new IdentityHashMap<>());

    private final long fabric;
    private final long domain;
    private final long queue;
    private final long addresses;
    private final long endpoint;
    private final int waitDescriptor;

    private final MemorySegment receive;
    private final MemorySegment send;
    private final MemorySegment inject;
    private final MemorySegment read;
    private final MemorySegment readMessage;
    private final MemorySegment writeMessage;
    private final MemorySegment readQueue;
    private final MemorySegment tryWait;

    private boolean closed;

    Fabric(Libfabric library, Providers.Provider provider, int peers) {
        this.library = library;
        providerName = provider.name();
        usesSockets = provider.usesSockets();
        injectBytes = provider.injectBytes();
        maxTransferBytes = provider.maxTransferBytes();
        usesVirtualAddresses = provider.usesVirtualAddresses();
        bindsMemoryToEndpoint = provider.bindsMemoryToEndpoint();
        keyMask = provider.keyMask();
        try {
            fabric = keep("fi_fabric", call(library.function("fi_fabric"), provider.fabricAttributes(), scratch, 0));
            domain = keep("fi_domain", open(fabric, 8, provider.info()));
            boolean canWait = openQueue(FI_WAIT_FD) == 0;
            queue = keep("fi_cq_open", canWait ? 0 : openQueue(FI_WAIT_NONE));
            long attributes = cleared(64);
            setLong(attributes + 8, peers);
            addresses = keep("fi_av_open", open(domain, 8, attributes));
            endpoint = keep("fi_endpoint", open(domain, 24, provider.info()));
            require("fi_ep_bind", bind(endpoint, addresses, 0));
            require("fi_ep_bind", bind(endpoint, queue, FI_SEND | FI_RECV));
            require("fi_enable", control(endpoint, FI_ENABLE));
            waitDescriptor = canWait && control(queue, FI_GETWAIT) == 0 ? getInt(scratch) : -1;
        } catch (Fault e) {
            close();
            throw e;
        }
        receive = method(endpoint, 40, 8);
        send = method(endpoint, 40, 32);
        inject = method(endpoint, 40, 56);
        read = method(endpoint, 48, 8);
        readMessage = method(endpoint, 48, 24);
        writeMessage = method(endpoint, 48, 48);
        readQueue = method(queue, 24, 8);
        tryWait = method(fabric, 24, 40);
    }

    /** Zeroed memory that lives for as long as this does. */
    MemorySegment allocate(long bytes) {
        return arena.allocate(bytes, 4096);
    }

    /** What peers pass to {@link #addPeer}. */
    byte[] name() {
        lock.lock();
        try {
            setLong(scratch, SCRATCH_BYTES - 8);
            require("fi_getname", call(method(endpoint, 32, 16), endpoint, scratch + 8, scratch));
            return scratchMemory.asSlice(8, getLong(scratch)).toArray(ValueLayout.JAVA_BYTE);
        } finally {
            lock.unlock();
        }
    }

    /** Returns the address by which operations name the peer. */
    long addPeer(byte[] name) {
        lock.lock();
        try {
            scratchMemory.asSlice(8).fill((byte) 0).copyFrom(MemorySegment.ofArray(name));
            int added = (int) call(method(addresses, 24, 8), addresses, scratch + 8, 1, scratch, 0, 0);
            require("fi_av_insert", added == 1 ? 0 : added == 0 ? -22 : added);
            return getLong(scratch);
        } finally {
            lock.unlock();
        }
    }

    /** Registers memory, which peers may reach only if it is {@code forPeers}. Throws a fault if that fails. */
    Registration register(long address, long bytes, boolean forPeers) {
        long access = FI_READ | FI_WRITE | (forPeers ? FI_REMOTE_READ | FI_REMOTE_WRITE : FI_SEND | FI_RECV);
        long wantedKey = keys.nextLong() & keyMask;
        lock.lock();
        try {
            require("fi_mr_reg", closed ? -9 : 0);
            require(
                    "fi_mr_reg",
                    call(method(domain, 32, 8), domain, address, bytes, access, 0, wantedKey, 0, scratch, 0));
            long handle = getLong(scratch);
            try {
                if (bindsMemoryToEndpoint) {
                    require("fi_mr_bind", bind(handle, endpoint, 0));
                    require("fi_mr_enable", control(handle, FI_ENABLE));
                }
            } catch (Fault e) {
                closeObject(handle);
                throw e;
            }
            Registration registration = new Registration(
                    handle, getLong(handle + 24), getLong(handle + 32), usesVirtualAddresses ? address : 0);
            registrations.add(registration);
            return registration;
        } finally {
            lock.unlock();
        }
    }

    void deregister(Registration registration) {
        lock.lock();
        try {
            if (registrations.remove(registration)) {
                closeObject(registration.handle);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Runs a task while no thread is in the library. */
    void runBetweenCalls(Runnable task) {
        lock.lock();
        try {
            task.run();
        } finally {
            lock.unlock();
        }
    }

    long postReceive(long buffer, long bytes, long descriptor, long context) {
        return post(receive, buffer, bytes, descriptor, FI_ADDR_UNSPEC, context);
    }

    long postSend(long peer, long buffer, long bytes, long descriptor, long context) {
        return post(send, buffer, bytes, descriptor, peer, context);
    }

    /** Sends at most {@link #injectBytes}. The buffer is free on return, and there is no completion. */
    long postInject(long peer, long buffer, long bytes) {
        return post(inject, buffer, bytes, peer, 0, 0);
    }

    long postRead(long peer, long remote, long key, long buffer, long bytes, Registration local, long context) {
        lock.lock();
        try {
            return mayUse(local)
                    ? call(read, endpoint, buffer, bytes, local.descriptor, peer, remote, key, context, 0)
                    : refusal();
        } finally {
            lock.unlock();
        }
    }

    /** Reads the same bytes twice in one request, into a buffer of twice their length. Not for {@code verbs}. */
    long postDoubleRead(long peer, long remote, long key, long buffer, long bytes, Registration local, long context) {
        return postMessage(readMessage, FI_COMPLETION, 2, peer, remote, key, buffer, bytes, local, context);
    }

    /** Its completion says that the bytes are in the peer's memory, and not merely that they have left. */
    long postWrite(long peer, long remote, long key, long buffer, long bytes, Registration local, long context) {
        long flags = FI_COMPLETION | FI_DELIVERY_COMPLETE;
        return postMessage(writeMessage, flags, 1, peer, remote, key, buffer, bytes, local, context);
    }

    /**
     * Lets the provider work, and returns how many operations have ended. One thread at a time may call this, and then
     * ask for each one's {@link #completedContext} and {@link #completedBytes}.
     */
    int readCompletions() {
        lock.lock();
        try {
            long count = closed ? 0 : call(readQueue, queue, completions.address(), MAX_COMPLETIONS);
            return count == FI_EAVAIL ? readError() : (int) Math.max(count, 0);
        } finally {
            lock.unlock();
        }
    }

    /** It is 0 for a failure that belongs to no operation with a context. */
    long completedContext(int index) {
        return getLong(completions.address() + (long) index * COMPLETION_BYTES);
    }

    /** The length of a received message. If the operation has failed, it is the negative error. */
    long completedBytes(int index) {
        return getLong(completions.address() + (long) index * COMPLETION_BYTES + 16);
    }

    /** The file descriptor that becomes readable when there is work, or -1 if the provider has none. */
    int waitDescriptor() {
        return waitDescriptor;
    }

    /** Whether a thread may now sleep on that descriptor, without missing work that has come already. */
    boolean maySleep() {
        lock.lock();
        try {
            setLong(scratch, queue);
            return closed || waitDescriptor < 0 || (int) call(tryWait, fabric, scratch, 1) != Libfabric.EAGAIN;
        } finally {
            lock.unlock();
        }
    }

    /** The device touches no memory afterwards. */
    void close() {
        lock.lock();
        try {
            closed = true;
            // The endpoint goes first, which ends the operations that use the registrations.
            if (!opened.isEmpty()) {
                closeObject(opened.pop());
            }
            registrations.forEach(registration -> closeObject(registration.handle));
            registrations.clear();
            opened.forEach(Fabric::closeObject);
            opened.clear();
        } finally {
            lock.unlock();
        }
    }

    private long post(MemorySegment function, long a, long b, long c, long d, long e) {
        lock.lock();
        try {
            return closed ? Libfabric.EAGAIN : call(function, endpoint, a, b, c, d, e);
        } finally {
            lock.unlock();
        }
    }

    private long postMessage(
            MemorySegment function,
            long flags,
            int copies,
            long peer,
            long remote,
            long key,
            long buffer,
            long bytes,
            Registration local,
            long context) {
        lock.lock();
        try {
            // A struct fi_msg_rma, and then the iovec, the descriptor and each fi_rma_iov that it points to.
            setLong(scratch, scratch + 64);
            setLong(scratch + 8, scratch + 80);
            setLong(scratch + 16, 1);
            setLong(scratch + 24, peer);
            setLong(scratch + 32, scratch + 88);
            setLong(scratch + 40, copies);
            setLong(scratch + 48, context);
            setLong(scratch + 56, 0);
            setLong(scratch + 64, buffer);
            setLong(scratch + 72, copies * bytes);
            setLong(scratch + 80, local.descriptor);
            for (long range = scratch + 88; range < scratch + 88 + 24L * copies; range += 24) {
                setLong(range, remote);
                setLong(range + 8, bytes);
                setLong(range + 16, key);
            }
            return mayUse(local) ? call(function, endpoint, scratch, flags) : refusal();
        } finally {
            lock.unlock();
        }
    }

    /** Another thread may have freed the memory, and a provider follows a descriptor as a pointer. */
    private boolean mayUse(Registration local) {
        return registrations.contains(local);
    }

    private long refusal() {
        return closed ? Libfabric.EAGAIN : DEREGISTERED;
    }

    /** Turns a struct fi_cq_err_entry into the first completion. */
    private int readError() {
        long entry = cleared(128);
        if (call(method(queue, 24, 24), queue, entry, 0) != 1) {
            return 0;
        }
        setLong(completions.address(), getLong(entry));
        setLong(completions.address() + 16, -Math.max(1, Math.abs(getInt(entry + 56))));
        return 1;
    }

    private int openQueue(int waitObject) {
        long attributes = cleared(64);
        setLong(attributes, QUEUE_ENTRIES);
        NativeCalls.setInt(attributes + 16, FI_CQ_FORMAT_MSG);
        NativeCalls.setInt(attributes + 20, waitObject);
        return open(domain, 16, attributes);
    }

    /** Zeroed scratch memory, which lies after the word in which calls leave their result. */
    private long cleared(int bytes) {
        return scratchMemory.asSlice(8, bytes).fill((byte) 0).address();
    }

    private int open(long parent, int slot, long attributes) {
        return (int) call(method(parent, 24, slot), parent, attributes, scratch, 0, 0, 0);
    }

    /** Returns the object that a call has just opened. */
    private long keep(String function, long result) {
        require(function, result);
        opened.push(getLong(scratch));
        return opened.getFirst();
    }

    private static int bind(long object, long other, long flags) {
        return (int) call(method(object, 16, 16), object, other, flags);
    }

    private int control(long object, int command) {
        return (int) call(method(object, 16, 24), object, command, scratch);
    }

    private static void closeObject(long object) {
        call(method(object, 16, 8), object);
    }

    private void require(String function, long result) {
        int error = (int) result;
        if (error != 0) {
            String advice = error == Libfabric.ENOMEM ? LockedMemory.advice() : "";
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "libfabric's provider " + providerName + " failed in " + function + " on " + JobNetwork.hostName()
                            + ": " + library.describe(error) + ".\n"
                            + (advice.isEmpty() ? "With FI_LOG_LEVEL=warn in the environment, it says why." : advice));
        }
    }
}
