package org.jshmem.bootstrap.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jshmem.bootstrap.job.JobEnding;

/**
 * One message between a PE and the hub, after the {@link org.jshmem.net.Handshake}. Numbers are big-endian.
 *
 * <pre>
 * | length of the rest: 4 | kind: 1 | rank: 4 | number: 4 | any number of (length: 4, UTF-8 text) |
 * </pre>
 */
record HubMessage(HubMessageKind kind, int rank, int number, List<String> texts) {
    /** The longest text that a PE sends, in chars. */
    static final int MAX_TEXT = 64 * 1024;
    /** Room for two of the longest texts, at three bytes a char. */
    static final int MAX_BYTES = 7 * MAX_TEXT;

    private static final int HEADER_BYTES = 1 + 2 * Integer.BYTES;
    private static final int ANY = -1;

    /** What a message means, and how many texts it has. */
    enum HubMessageKind {
        /** PE: I enter the job, or enter it again. The rank, the job's size, the host's name. */
        JOIN(1),
        /** Hub: you are in. The text makes the job's secret unique. */
        WELCOME(1),
        /** Hub: you are not, and why. */
        REFUSAL(1),
        /** PE: this connection will stay silent, so that the kernel can probe it. To the hub, the rank. */
        WATCH(0),
        /** PE: my value for an exchange. Send me all values. */
        OFFER(1),
        /** PE: the same, but my parent in the {@link RelayTree} will send them. */
        OFFER_RELAYED(1),
        /** PE: the same, but send me only my parent's value. */
        OFFER_TO_CHILDREN(1),
        /** PE: I have lost my parent, so send me the values after all. */
        RESEND(0),
        /** Hub or parent: the values, by rank. */
        VALUES(ANY),
        /** PE: I leave in good order. Hub: noted. */
        FINISH(0),
        /** PE: my JVM is shutting down without finish(), and why. */
        SHUTDOWN(1),
        /** Either side: a failure's rank, status, summary and detail. */
        FAILURE(2),
        /** Either side: the same for globalExit. */
        EXIT(2),
        /** PE: ask everyone what they are doing, for this reason. */
        STALL(1),
        /** Hub: what are you doing? The inquiry's number. */
        QUESTION(0),
        /** PE: the inquiry's number and my activity. */
        ANSWER(1);

        private final int texts;

        HubMessageKind(int texts) {
            this.texts = texts;
        }
    }

    static HubMessage of(HubMessageKind kind, String... texts) {
        return new HubMessage(kind, 0, 0, List.of(texts));
    }

    static HubMessage of(JobEnding ending) {
        return new HubMessage(
                ending.deliberate() ? HubMessageKind.EXIT : HubMessageKind.FAILURE,
                ending.rank(),
                ending.status(),
                List.of(clip(ending.summary()), clip(ending.detail())));
    }

    static String clip(String text) {
        return text.length() <= MAX_TEXT ? text : text.substring(0, MAX_TEXT);
    }

    /** Returns a length read from the wire, once it is safe to allocate that much. */
    static int checkLength(int length, long limit) throws ProtocolException {
        if (length < HEADER_BYTES || length > limit) {
            throw new ProtocolException("a message of " + length + " bytes");
        }
        return length;
    }

    /** Reads what follows a checked length. */
    static HubMessage decode(ByteBuffer body) throws ProtocolException {
        int code = body.get();
        HubMessageKind[] kinds = HubMessageKind.values();
        if (code < 0 || code >= kinds.length) {
            throw new ProtocolException("a message of kind " + code);
        }
        HubMessageKind kind = kinds[code];
        int rank = body.getInt();
        int number = body.getInt();
        List<String> texts = new ArrayList<>();
        while (body.hasRemaining()) {
            int length = body.remaining() < Integer.BYTES ? -1 : body.getInt();
            if (length < 0 || length > body.remaining()) {
                throw new ProtocolException("a text that overruns its message");
            }
            byte[] text = new byte[length];
            body.get(text);
            texts.add(new String(text, UTF_8));
        }
        if (kind.texts != ANY && texts.size() != kind.texts) {
            throw new ProtocolException(kind + " with " + texts.size() + " texts");
        }
        return new HubMessage(kind, rank, number, List.copyOf(texts));
    }

    /** The whole message, length included. */
    byte[] encode() {
        List<byte[]> encoded = new ArrayList<>();
        int length = HEADER_BYTES;
        for (String text : texts) {
            encoded.add(text.getBytes(UTF_8));
            length = Math.addExact(length, Integer.BYTES + encoded.getLast().length);
        }
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + length);
        out.putInt(length).put((byte) kind.ordinal()).putInt(rank).putInt(number);
        for (byte[] text : encoded) {
            out.putInt(text.length).put(text);
        }
        return out.array();
    }

    String text() {
        return texts.getFirst();
    }

    JobEnding toEnding() {
        return new JobEnding(rank, number, kind == HubMessageKind.EXIT, texts.get(0), texts.get(1));
    }
}
