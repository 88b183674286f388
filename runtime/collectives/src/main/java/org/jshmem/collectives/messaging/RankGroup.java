package org.jshmem.collectives.messaging;

import java.lang.foreign.MemorySegment;
import org.jshmem.collectives.kernels.CurrentReduction;
import org.jshmem.spml.LocalBuffers;

/**
 * Some members of a group, numbered from 0, as an algorithm sees them: all, those of one host, or one per host.
 * Addresses are offsets in this PE's heap. {@link GroupMessenger} has the rules for messages.
 */
public final class RankGroup {
    private final GroupMessenger messenger;
    private final CurrentReduction reduction;
    private final ScratchSpace scratch;
    private final MemorySegment heap;
    private final int[] members;
    private final int rank;

    /** {@code members} has the rank in the group of each, and is not copied. */
    RankGroup(
            GroupMessenger messenger,
            CurrentReduction reduction,
            ScratchSpace scratch,
            MemorySegment heap,
            int[] members,
            int rank) {
        this.messenger = messenger;
        this.reduction = reduction;
        this.scratch = scratch;
        this.heap = heap;
        this.members = members;
        this.rank = rank;
    }

    public int size() {
        return members.length;
    }

    public int rank() {
        return rank;
    }

    /** The member so many places after this one, round the circle. The distance is at most the size, either way. */
    public int after(int distance) {
        return wrap(rank + distance);
    }

    /** Brings a rank that is at most one lap off back into range. */
    public int wrap(int anyRank) {
        int size = members.length;
        return anyRank < 0 ? anyRank + size : anyRank >= size ? anyRank - size : anyRank;
    }

    /** Bytes per element. */
    public int width() {
        return reduction.width();
    }

    /** Scratch space for partial results: see {@link ScratchSpace}. */
    public long work(long bytes) {
        return scratch.work(bytes);
    }

    /** Returns once all members of the group are in this call. */
    public void confirmSameCall() {
        messenger.confirmSameCall();
    }

    /**
     * Asks to go without the barrier that otherwise comes before the first wait. If granted, the algorithm must send
     * each peer at most one message of so many bytes, and write to dest only what depends on every member.
     */
    public boolean waiveBarrier(long bytes) {
        return messenger.waiveBarrier(bytes);
    }

    public void signal(int to) {
        messenger.signal(members[to]);
    }

    public void awaitSignal(int from) {
        messenger.awaitSignal(members[from]);
    }

    /** A barrier in the fewest steps that any number of members allows. */
    public void disseminate() {
        for (int distance = 1; distance < members.length; distance *= 2) {
            signal(after(distance));
            awaitSignal(after(-distance));
        }
    }

    /** Returns when the bytes may be changed, which may be only after the receiver has posted. */
    public void send(int to, long at, long bytes) {
        messenger.send(members[to], at, bytes);
    }

    /** Opens a receive without waiting. Only one may be open per peer. */
    public void post(int from, long into, long bytes) {
        messenger.post(members[from], into, bytes);
    }

    /** Waits for the open receive. */
    public void complete(int from) {
        messenger.complete(members[from]);
    }

    public void receive(int from, long into, long bytes) {
        post(from, into, bytes);
        complete(from);
    }

    /** A send and a receive that cannot block each other. */
    public void exchange(int to, long at, long bytesOut, int from, long into, long bytesIn) {
        post(from, into, bytesIn);
        send(to, at, bytesOut);
        complete(from);
    }

    /** Scratch space for operands that are on their way. */
    public long landing(long bytes) {
        return scratch.landing(bytes);
    }

    /** Opens a receive of at most {@link ScratchSpace#LIMIT} into scratch space. Only one may be open. */
    public void postOperand(int from, long bytes) {
        post(from, scratch.landing(bytes), bytes);
    }

    /** Waits for that receive, and says where its bytes are. */
    public long awaitOperand(int from) {
        return messenger.awaitArrival(members[from]);
    }

    /** Sets {@code into} to {@code with op message}, for a message of at most {@link ScratchSpace#LIMIT}. */
    public void receiveCombined(int from, long into, long with, long bytes) {
        postOperand(from, bytes);
        combine(into, with, awaitOperand(from), bytes);
    }

    public void copy(long into, long from, long bytes) {
        if (into != from && bytes > 0) {
            messenger.confirmSameCall();
            LocalBuffers.copy(heap, from, heap, into, bytes);
        }
    }

    /** Sets {@code into} to {@code a op b}. It may be either of them. */
    public void combine(long into, long a, long b, long bytes) {
        messenger.confirmSameCall();
        reduction.combine(heap, into, a, b, bytes, false);
    }

    /** As {@link #combine}, for a result that other PEs compute too and that must have the same bits on all. */
    public void combineAlike(long into, long a, long b, long bytes) {
        messenger.confirmSameCall();
        reduction.combine(heap, into, a, b, bytes, true);
    }

    public void fillIdentity(long into, long bytes) {
        messenger.confirmSameCall();
        reduction.fillIdentity(heap, into, bytes);
    }
}
