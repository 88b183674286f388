package org.jshmem.transport.ofi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.jshmem.net.JobSecret;

/**
 * The layout of a message, which carries the next bytes of one PE's stream of frames to another.
 *
 * <pre>
 * 0                      16       20       22         24
 * | the receiver's token | sender | number | consumed | bytes of the stream ...
 * </pre>
 *
 * The number counts the sender's messages to this receiver, and "consumed" how many it has finished with in the other
 * direction. Both wrap round. A message that is only a header has no number, and just reports what was consumed.
 */
final class MessageLayout {
    static final int HEADER = 24;

    /** The most that libfabric's RxM layer sends without a handshake, by default. */
    static final int MAX_BYTES = 16 << 10;

    /** Begins every message to one PE. Only the members of its job can compute it. */
    record MessageToken(long first, long second) {
        static MessageToken of(JobSecret secret, String card) {
            ByteBuffer proof = ByteBuffer.wrap(secret.prove(("ofi token " + card).getBytes(UTF_8)));
            return new MessageToken(proof.getLong(), proof.getLong());
        }
    }

    private MessageLayout() {}

    static void writeHeader(MemorySegment message, MessageToken token, int sender, int number, int consumed) {
        message.set(JAVA_LONG, 0, token.first);
        message.set(JAVA_LONG, 8, token.second);
        message.set(JAVA_INT, 16, sender);
        message.set(JAVA_SHORT, 20, (short) number);
        message.set(JAVA_SHORT, 22, (short) consumed);
    }

    /** It takes the same time wherever the tokens differ. */
    static boolean hasToken(MemorySegment message, MessageToken token) {
        return ((message.get(JAVA_LONG, 0) ^ token.first) | (message.get(JAVA_LONG, 8) ^ token.second)) == 0;
    }

    static int sender(MemorySegment message) {
        return message.get(JAVA_INT, 16);
    }

    /** How far the message's number lies beyond this one. */
    static int numberBeyond(MemorySegment message, int number) {
        return (short) (message.get(JAVA_SHORT, 20) - number);
    }

    /** How far its count of consumed messages lies beyond this one. */
    static int consumedBeyond(MemorySegment message, int consumed) {
        return (short) (message.get(JAVA_SHORT, 22) - consumed);
    }
}
