package org.jshmem.mailbox;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The sending side of a mailbox: it decides when a batch leaves, and when a sender must wait for room. */
final class Outboxes {
    /** A receiver that takes nothing for so long may itself be waiting for this PE, as in a loop of gets. */
    private static final long PATIENCE_NANOS = 250_000_000;

    /** Each is made at first use. */
    private final @Nullable Outbox[] all;

    /** Those that a send may use with no further check. */
    final @Nullable Outbox[] byReceiver;

    private final BatchChannel channel;
    private final int batchBytes;
    private final int fullBytes;
    private @Nullable Outbox firstUnsent;
    private long sentBytes;

    Outboxes(BatchChannel channel, int pes) {
        this.channel = channel;
        this.batchBytes = channel.batchBytes();
        // The margin lets the last message fit too, unless it is large.
        this.fullBytes = batchBytes - batchBytes / 16;
        this.all = new Outbox[pes];
        this.byReceiver = new Outbox[pes];
    }

    /** The bytes of all messages so far, whether they have left or not. */
    long encodedBytes() {
        long bytes = sentBytes;
        for (Outbox out = firstUnsent; out != null; out = out.nextUnsent) {
            bytes += out.size();
        }
        return bytes;
    }

    Outbox open(int receiver, boolean skipsLaterChecks) {
        Outbox out = all[receiver];
        if (out == null) {
            out = new Outbox(receiver);
            all[receiver] = out;
        }
        byReceiver[receiver] = skipsLaterChecks ? out : null;
        return out;
    }

    void hideFromSends() {
        Arrays.fill(byReceiver, null);
    }

    /** Notes an outbox's first message since the last {@link #sendAll}. Returns true if that is all that a send must do. */
    boolean addToUnsent(Outbox out) {
        if (out.isUnsent) {
            return false;
        }
        out.isUnsent = true;
        out.nextUnsent = firstUnsent;
        firstUnsent = out;
        setLimit(out);
        return out.size() < out.limit;
    }

    /** For an outbox that has reached its limit. Returns false if it only needed a larger array. */
    boolean sendOrGrow(Outbox out) {
        if (out.size() >= fullBytes) {
            send(out);
            setLimit(out);
        } else if (out.limit > 0) {
            out.ensureCapacity(Math.min(2 * out.array().length, batchBytes));
            setLimit(out);
            return false;
        }
        return true;
    }

    void sendAll() {
        for (Outbox out = firstUnsent; out != null; out = firstUnsent) {
            send(out);
            out.isUnsent = false;
            out.limit = 0;
            firstUnsent = out.nextUnsent;
        }
        channel.flush();
    }

    /**
     * A send waits while more than a batch is queued for its receiver. If the receiver has stalled, it waits only once
     * the queues take a quarter of the Java heap that would otherwise be free.
     */
    boolean mustWait(Outbox out) {
        long backlog = channel.backlogBytes(out.receiver);
        if (backlog <= batchBytes) {
            return false;
        }
        if (out.takenBytes != out.sentBytes - backlog) {
            out.takenBytes = out.sentBytes - backlog;
            out.takenAtNanos = System.nanoTime();
            out.isReceiverStalled = false;
        }
        return !out.isReceiverStalled || channel.totalBacklogBytes() > freeJavaHeap() / 3;
    }

    /** Called again and again while a send waits for a receiver. */
    void checkForStall(int receiver) {
        Outbox out = all[receiver];
        if (out != null) {
            out.isReceiverStalled = System.nanoTime() - out.takenAtNanos >= PATIENCE_NANOS;
        }
    }

    /** An array grows before it is full, so that the JIT leaves growing out of the code that encodes. */
    void setLimit(Outbox out) {
        int capacity = out.array().length;
        out.limit = !out.isUnsent || mustWait(out) ? 0 : capacity < batchBytes ? capacity / 2 : fullBytes;
    }

    /** Drops the outboxes, so that every later send takes the path on which the mailbox checks its state. */
    void close() {
        Arrays.fill(all, null);
        hideFromSends();
    }

    private void send(Outbox out) {
        int length = out.size();
        if (length > 0) {
            channel.send(out.receiver, out.array(), length);
            out.sentBytes += length;
            sentBytes += length;
            out.clear(length > batchBytes ? 0 : 2 * batchBytes);
        }
    }

    private static long freeJavaHeap() {
        Runtime jvm = Runtime.getRuntime();
        return jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
    }
}
