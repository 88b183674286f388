package org.jshmem.mailbox;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * The bytes in which routed batches travel. A <i>bundle</i> is a run of whole envelopes with the same next hop.
 *
 * <pre>
 * envelope: | sender: int | receiver: int | header: long | part of a batch |
 * </pre>
 *
 * The header is a {@linkplain MailboxLayout ring's}. With a batch length of 0 the envelope is a <i>credit</i>: it has
 * no part, and the part's length is the number of bytes of envelopes that its sender has read from its receiver.
 */
final class Envelopes {
    static final int HEAD_BYTES = 16;

    private static final int RECEIVER = 4;
    private static final int HEADER = 8;
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Envelopes() {}

    /** The caller appends the part. */
    static void begin(MessageBatch bundle, int sender, int receiver, long header) {
        INT.set(bundle.bytes, bundle.size, sender);
        INT.set(bundle.bytes, bundle.size + RECEIVER, receiver);
        LONG.set(bundle.bytes, bundle.size + HEADER, header);
        bundle.size += HEAD_BYTES;
    }

    static long creditHeader(int bytes) {
        return MailboxLayout.header(0, 0, bytes);
    }

    static boolean isCredit(long header) {
        return MailboxLayout.batchLength(header) == 0;
    }

    /** The whole envelope's length. */
    static int length(long header) {
        return HEAD_BYTES + (isCredit(header) ? 0 : MailboxLayout.partLength(header));
    }

    static int sender(byte[] bundle, int at) {
        return (int) INT.get(bundle, at);
    }

    static int receiver(byte[] bundle, int at) {
        return (int) INT.get(bundle, at + RECEIVER);
    }

    static long header(byte[] bundle, int at) {
        return (long) LONG.get(bundle, at + HEADER);
    }
}
