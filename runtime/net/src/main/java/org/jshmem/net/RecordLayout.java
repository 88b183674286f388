package org.jshmem.net;

/**
 * The layout of a record, the unit in which an encrypted connection sends and authenticates.
 *
 * <pre>
 * | payload's length 2, big-endian | kind 1 | check 1 | encrypted payload | tag 16 |
 * </pre>
 *
 * The payload and its tag are one Noise message. The tag covers the length, as GCM's always does, and the kind, which
 * chooses the message's associated data. The check byte adds no security. It only spares the reader from waiting for the
 * rest of a record whose length is damaged.
 */
final class RecordLayout {
    static final int HEADER = 4;
    static final int OVERHEAD = HEADER + NoiseCipher.TAG_BYTES;

    /** A Noise message has at most 65,535 bytes, and the JDK's cipher is fastest on multiples of 512. */
    static final int MAX_PAYLOAD = 127 * 512;

    static final byte DATA = 0;

    /** A record whose payload means nothing. See {@link RecordWriter#sendFillerIfIdle}. */
    static final byte FILLER = 1;

    private static final byte[] FILLER_ASSOCIATED_DATA = {FILLER};

    private RecordLayout() {}

    static void writeHeader(byte[] bytes, int at, int payloadBytes, byte kind) {
        bytes[at] = (byte) (payloadBytes >> Byte.SIZE);
        bytes[at + 1] = (byte) payloadBytes;
        bytes[at + 2] = kind;
        bytes[at + 3] = check(bytes, at);
    }

    /** The payload's length, or -1 if no writer makes such a header. */
    static int payloadBytes(byte[] bytes, int at) {
        int length = (bytes[at] & 0xFF) << Byte.SIZE | (bytes[at + 1] & 0xFF);
        byte kind = kind(bytes, at);
        boolean valid = bytes[at + 3] == check(bytes, at) && (kind == DATA || kind == FILLER) && length <= MAX_PAYLOAD;
        return valid ? length : -1;
    }

    static byte kind(byte[] bytes, int at) {
        return bytes[at + 2];
    }

    static byte[] associatedData(byte kind) {
        return kind == DATA ? NoiseCipher.NO_DATA : FILLER_ASSOCIATED_DATA;
    }

    private static byte check(byte[] bytes, int at) {
        return (byte) ~(bytes[at] + bytes[at + 1] + bytes[at + 2]);
    }
}
