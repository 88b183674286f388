package org.jshmem.transport.tcp;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.net.ProtocolException;
import java.util.concurrent.atomic.AtomicLong;
import org.jshmem.spml.LocalBuffers;
import org.jspecify.annotations.Nullable;

/**
 * One link's requests that await replies, as a ring of tickets. The holder of the send lock adds, and the holder of the
 * receive lock completes. A requester that waits for a value claims its slot until it has taken that.
 */
final class PendingRequests {
    private static final VarHandle CLAIMED = MethodHandles.arrayElementVarHandle(boolean[].class);

    private final AtomicLong issued = new AtomicLong();
    private final AtomicLong completed = new AtomicLong();
    private final boolean[] claimed = new boolean[FrameLayout.WINDOW];
    private final @Nullable Object[] locals = new Object[FrameLayout.WINDOW];

    /** The offset in the local side or, with none, the value that came. */
    private final long[] places = new long[FrameLayout.WINDOW];

    /** The bytes that a GET still awaits or, negated, the width of a value. */
    private final long[] sizes = new long[FrameLayout.WINDOW];

    /** Why a reply could not be stored, until a requester has been told. */
    private volatile @Nullable IllegalStateException mishap;

    long issued() {
        return issued.get();
    }

    boolean isComplete(long ticket) {
        return completed.getAcquire() >= ticket;
    }

    boolean hasRoom() {
        long next = issued.getPlain();
        return next - completed.getAcquire() < FrameLayout.WINDOW && !(boolean) CLAIMED.getAcquire(claimed, slot(next));
    }

    /** Adds a request, and returns its ticket. See the fields for {@code size}. */
    long add(@Nullable Object local, long at, long size, boolean claim) {
        long next = issued.getPlain();
        int slot = slot(next);
        locals[slot] = local;
        places[slot] = at;
        sizes[slot] = size;
        CLAIMED.setOpaque(claimed, slot, claim);
        // Volatile, for the order that ContextConnections needs.
        issued.set(next + 1);
        return next + 1;
    }

    long value(long ticket) {
        return places[slot(ticket - 1)];
    }

    void release(long ticket) {
        CLAIMED.setRelease(claimed, slot(ticket - 1), false);
    }

    void onValue(long value) throws ProtocolException {
        int slot = oldest();
        Object local = locals[slot];
        if (sizes[slot] > 0) {
            throw new ProtocolException("a value came where data was due");
        }
        if (local == null) {
            places[slot] = value;
        } else {
            LocalBuffers.store(local, places[slot], (int) -sizes[slot], value);
        }
        complete(slot);
    }

    /** Checks the length of a DATA frame. Only a GET's last one may end within a word, and so within an element. */
    void expectData(long bytes) throws ProtocolException {
        long due = sizes[oldest()];
        if (bytes <= 0 || bytes > due || (bytes < due && bytes % Long.BYTES != 0)) {
            throw new ProtocolException(bytes + " bytes of data came where " + Math.max(due, 0) + " were due");
        }
    }

    void onData(MemorySegment from, long offset, long bytes) {
        int slot = slot(completed.getPlain());
        Object local = locals[slot];
        try {
            if (local != null) {
                LocalBuffers.write(from, offset, local, places[slot], bytes);
            }
        } catch (IllegalStateException e) {
            mishap = e;
        }
        places[slot] += bytes;
        sizes[slot] -= bytes;
        if (sizes[slot] == 0) {
            complete(slot);
        }
    }

    void throwIfMishap() {
        IllegalStateException cause = mishap;
        if (cause != null) {
            mishap = null;
            throw new IllegalStateException("dest was closed before its get had completed: quiet first", cause);
        }
    }

    private int oldest() throws ProtocolException {
        long ticket = completed.getPlain();
        if (ticket == issued.getAcquire()) {
            throw new ProtocolException("a reply came with no request");
        }
        return slot(ticket);
    }

    private void complete(int slot) {
        locals[slot] = null;
        completed.setRelease(completed.getPlain() + 1);
    }

    private static int slot(long count) {
        return (int) count & (FrameLayout.WINDOW - 1);
    }
}
