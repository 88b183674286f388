package org.jshmem.collectives.messaging;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jshmem.collectives.CallSignature;
import org.jshmem.collectives.NeighbourCall;
import org.jshmem.memheap.HeapRegion;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Port;
import org.jshmem.spml.WordAccess;

/**
 * The messages of {@link NeighbourCall}s between this PE and one peer. It needs no collective set-up.
 *
 * <pre>
 * message: | address of the sender's next inbox | its capacity | data ... |
 * </pre>
 *
 * <p>A message that fits the inbox which the peer has offered is put there, with its tag as the signal. The first one,
 * and one that is larger than all before it, stays in the sender's outbox for the receiver to fetch.
 *
 * <p>Calls use two banks of buffers in turn, and need no acknowledgement. A PE that sends message n + 2 has received
 * the peer's message n + 1, which the peer sent after it had read message n.
 */
public final class NeighbourLink {
    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final long HEADER = 2 * Long.BYTES;

    /** A block of the pool that grows on demand, and does not keep its contents then. */
    private final class PoolBuffer {
        long address;
        long capacity;

        void ensure(long bytes) {
            if (bytes > capacity) {
                long rounded = Math.ceilDiv(bytes, GroupBlockLayout.ALIGNMENT) * GroupBlockLayout.ALIGNMENT;
                release();
                address = pool.allocate(rounded, GroupBlockLayout.ALIGNMENT);
                capacity = rounded;
            }
        }

        void release() {
            if (capacity > 0) {
                pool.free(address);
                capacity = 0;
            }
        }
    }

    private final GroupMember member;
    private final Port port;
    private final HeapRegion pool;
    private final MemorySegment heap;
    private final int peer;
    private final long slotHere;
    private final long slotThere;
    private final PoolBuffer[] inboxes = {new PoolBuffer(), new PoolBuffer()};
    private final PoolBuffer[] outboxes = {new PoolBuffer(), new PoolBuffer()};
    private final PoolBuffer fetched = new PoolBuffer();
    private int bank;
    private long offeredAddress;
    private long offeredCapacity;

    // The current call's.
    private long bytesOut;
    private long bytesIn;
    private long tagOut;
    private long tagIn;

    /** The port is to the group's members. */
    public NeighbourLink(GroupMember member, Port port, int peer) {
        this.member = member;
        this.port = port;
        this.pool = member.environment().heap().pool();
        this.heap = member.heap();
        this.peer = peer;
        this.slotHere = member.block(member.rank()) + member.layout().neighbourSlot(peer);
        this.slotThere = member.block(peer) + member.layout().neighbourSlot(member.rank());
    }

    /** Takes all the memory that a call needs, so that a lack of it shows before anything is sent. */
    public void prepare(NeighbourCall call, long tag) {
        bytesOut = HEADER + call.bytesTo(peer);
        bytesIn = HEADER + call.bytesFrom(peer);
        tagOut = CallSignature.mix(tag + bytesOut);
        tagIn = CallSignature.mix(tag + bytesIn);
        inboxes[1 - bank].ensure(Math.max(bytesIn, inboxes[bank].capacity));
        if (bytesIn > inboxes[bank].capacity) {
            fetched.ensure(bytesIn);
        }
        if (bytesOut > offeredCapacity || !isMapped()) {
            outboxes[bank].ensure(bytesOut);
        }
    }

    public void send(NeighbourCall call) {
        MemorySegment direct = port.direct(peer);
        long signal = word(slotThere, GroupBlockLayout.RECEIVED_TAGS);
        long outbox = outboxes[bank].address;
        if (bytesOut > offeredCapacity) {
            write(call, heap, outbox);
            port.fence(peer);
            long address = word(slotThere, GroupBlockLayout.OUTBOX_ADDRESSES);
            port.putSignal(peer, address, new long[] {outbox}, 0, Long.BYTES, signal, AtomicOp.SET, tagOut);
        } else if (direct != null) {
            write(call, direct, offeredAddress);
            WordAccess.store(direct, signal, Long.BYTES, tagOut);
        } else {
            write(call, heap, outbox);
            // The signal must not overtake an earlier one in the same word.
            port.fence(peer);
            port.putSignal(peer, offeredAddress, heap, outbox, bytesOut, signal, AtomicOp.SET, tagOut);
        }
        if (direct == null) {
            port.flush(peer);
        }
        WordAccess.store(heap, word(slotHere, GroupBlockLayout.SENT_TAGS), Long.BYTES, tagOut);
    }

    public boolean hasArrived() {
        return WordAccess.load(heap, word(slotHere, GroupBlockLayout.RECEIVED_TAGS), Long.BYTES) == tagIn;
    }

    /** Asks the peer whether it has sent what this PE waits for, which may still be on its way. */
    public boolean peerHasSent() {
        return member.load(peer, word(slotThere, GroupBlockLayout.SENT_TAGS)) == tagIn;
    }

    /** Reads the message that has arrived, which ends the call on this link. */
    public void receive(NeighbourCall call) {
        long message = inboxes[bank].address;
        if (bytesIn > inboxes[bank].capacity) {
            message = fetched.address;
            long outbox = WordAccess.load(heap, word(slotHere, GroupBlockLayout.OUTBOX_ADDRESSES), Long.BYTES);
            member.port().get(peer, outbox, heap, message, bytesIn);
        }
        offeredAddress = (long) LONG.get(heap, message);
        offeredCapacity = (long) LONG.get(heap, message + Long.BYTES);
        call.unpack(peer, heap, message + HEADER);
        fetched.release();
        bank = 1 - bank;
    }

    public int peer() {
        return peer;
    }

    public boolean isMapped() {
        return port.direct(peer) != null;
    }

    /** Returns once nothing that this PE has sent is on its way. */
    public void quiet() {
        port.quiet(peer);
    }

    /** Gives the buffers back. The peer must be known to have finished with them. */
    public void release() {
        List.of(inboxes[0], inboxes[1], outboxes[0], outboxes[1], fetched).forEach(PoolBuffer::release);
    }

    private void write(NeighbourCall call, MemorySegment memory, long message) {
        LONG.set(memory, message, inboxes[1 - bank].address);
        LONG.set(memory, message + Long.BYTES, inboxes[1 - bank].capacity);
        call.pack(peer, memory, message + HEADER);
    }

    private long word(long slot, long pair) {
        return slot + pair + (long) bank * Long.BYTES;
    }
}
