package org.jshmem.transport.ofi;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.frames.FrameEndpoint;
import org.jshmem.frames.GetDestinations;
import org.jshmem.frames.NetworkWaitReason;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.WaitReason;
import org.jshmem.spml.Waiter;
import org.jshmem.transport.ofi.RegionTable.RegisteredRegion;

/**
 * One endpoint's RDMA reads and writes. Thread-safe. Each has an owner, which is any object that {@link #await} is later
 * given.
 *
 * <p>The device reaches this PE's heap directly. Any other local side is copied through registered buffers, since the
 * collector may move an array, and a program may close an arena, while the device is at work.
 */
final class RdmaTransfers {
    static final int ANY_PE = -1;

    private static final WaitReason FOR_ROOM = new NetworkWaitReason("room to send to", "libfabric");
    private static final WaitReason FOR_COMPLETION = new NetworkWaitReason("a transfer with", "libfabric");

    /** Where the copies come of the word that a thread reads. */
    private static final ThreadLocal<long[]> COPIES = ThreadLocal.withInitial(() -> new long[2]);

    private enum RdmaKind {
        WRITE,
        READ,
        DOUBLE_READ
    }

    final GetDestinations destinations = new GetDestinations();

    private final MemorySegment heap;
    private final Waiter waiter;
    private final FabricPoller poller;
    private final Fabric fabric;
    private final OperationPool small;
    private final OperationPool large;
    private final HeapRegistrations registrations;
    private final FrameEndpoint frames;

    /** Numbers the operations, so that a wait is not prolonged by those that other threads begin meanwhile. */
    private final AtomicLong serials = new AtomicLong();

    RdmaTransfers(PeEnvironment me, FabricPoller poller, HeapRegistrations registrations, FrameEndpoint frames) {
        this.heap = me.heap().memory();
        this.waiter = me.waiter();
        this.poller = poller;
        this.fabric = poller.fabric;
        this.small = poller.operations.small;
        this.large = poller.operations.large;
        this.registrations = registrations;
        this.frames = frames;
    }

    /** Posts a transfer, in pieces that each lie within one region at both ends. It waits only for room. */
    void begin(boolean write, Object owner, int pe, long offset, Object local, long at, long bytes) {
        try {
            postPieces(write, owner, pe, offset, local, at, bytes);
        } catch (RuntimeException e) {
            // No quiet would wait for the pieces that a blocking transfer had posted.
            await(owner, pe);
            throw e;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void postPieces(boolean write, Object owner, int pe, long offset, Object local, long at, long bytes) {
        for (long done = 0; done < bytes; ) {
            RegisteredRegion remote = registrations.peerRegion(pe, offset + done, frames);
            long piece = Math.min(Math.min(bytes - done, remote.end() - offset - done), fabric.maxTransferBytes);
            FabricOperation operation;
            long buffer;
            Fabric.Registration registration;
            if (local == heap) {
                RegisteredRegion own = registrations.ownRegion(at + done);
                piece = Math.min(piece, own.end() - at - done);
                operation = take(small, pe);
                buffer = heap.address() + at + done;
                registration = own.registration();
            } else {
                piece = Math.min(piece, large.bufferBytes);
                operation = take(piece <= small.bufferBytes ? small : large, pe);
                stage(operation, write, local, at + done, (int) piece);
                buffer = operation.buffer.address();
                registration = operation.pool.registration;
            }
            post(
                    write ? RdmaKind.WRITE : RdmaKind.READ,
                    owner,
                    pe,
                    operation,
                    remote,
                    offset + done,
                    buffer,
                    piece,
                    registration);
            done += piece;
        }
    }

    /**
     * Reads an aligned word, which is never half written. A device takes it in one access. A provider over sockets may
     * send a part of it now and the rest later, when a socket is full. So there one request reads it twice: the cut can
     * spoil only one copy, and two that agree are right.
     */
    long readWord(int pe, long offset) {
        RegisteredRegion remote = registrations.peerRegion(pe, offset, frames);
        boolean twice = fabric.usesSockets;
        RdmaKind kind = twice ? RdmaKind.DOUBLE_READ : RdmaKind.READ;
        Thread owner = Thread.currentThread();
        long[] copies = COPIES.get();
        do {
            FabricOperation operation = take(small, pe);
            stage(operation, false, copies, 0, (twice ? 2 : 1) * Long.BYTES);
            post(
                    kind,
                    owner,
                    pe,
                    operation,
                    remote,
                    offset,
                    operation.buffer.address(),
                    Long.BYTES,
                    small.registration);
            await(owner, pe);
        } while (twice && copies[0] != copies[1]);
        return copies[0];
    }

    /** Lets the agent see to the transfers that were begun, since no thread may wait for them for a long time. */
    void leaveToAgent() {
        poller.noteUnattended();
    }

    /** Waits until the transfers are complete that an owner has begun with one PE, or with {@link #ANY_PE}. */
    void await(Object owner, int pe) {
        long last = serials.get();
        for (long state = Waiter.START; ; ) {
            int peer = small.findUnfinished(owner, pe, last);
            peer = peer >= 0 ? peer : large.findUnfinished(owner, pe, last);
            if (peer < 0) {
                return;
            }
            state = waiter.idle(state, FOR_COMPLETION, peer, 0);
        }
    }

    private FabricOperation take(OperationPool pool, int pe) {
        FabricOperation operation;
        for (long state = Waiter.START; (operation = pool.tryTake()) == null; ) {
            state = waiter.idle(state, FOR_ROOM, pe, 0);
        }
        return operation;
    }

    private void stage(FabricOperation operation, boolean write, Object local, long at, int bytes) {
        if (!write) {
            operation.local = local;
            operation.at = at;
            operation.bytes = bytes;
            operation.destinations = destinations;
            return;
        }
        try {
            LocalBuffers.read(local, at, operation.buffer, 0, bytes);
        } catch (RuntimeException | Error e) {
            operation.release();
            throw e;
        }
    }

    private void post(
            RdmaKind kind,
            Object owner,
            int pe,
            FabricOperation operation,
            RegisteredRegion remote,
            long offset,
            long buffer,
            long bytes,
            Fabric.Registration local) {
        operation.peer = pe;
        operation.serial = serials.incrementAndGet();
        operation.owner = owner;
        FabricPeer peer = poller.peer(pe);
        long address = remote.remoteAddress(offset);
        long key = remote.registration().key();
        long context = operation.context;
        for (long state = Waiter.START; ; state = waiter.idle(state, FOR_ROOM, pe, 0)) {
            long result =
                    switch (kind) {
                        case WRITE -> fabric.postWrite(peer.address, address, key, buffer, bytes, local, context);
                        case READ -> fabric.postRead(peer.address, address, key, buffer, bytes, local, context);
                        case DOUBLE_READ ->
                            fabric.postDoubleRead(peer.address, address, key, buffer, bytes, local, context);
                    };
            if (result == Fabric.DEREGISTERED) {
                operation.release();
                throw HeapRegistrations.freed();
            }
            if (peer.wasPosted(result)) {
                return;
            }
        }
    }
}
