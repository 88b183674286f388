package org.jshmem.net;

import static org.jshmem.net.RecordLayout.HEADER;
import static org.jshmem.net.RecordLayout.OVERHEAD;

import java.io.IOException;

/**
 * The receiving half of an {@link EncryptedSocketIo}. It decrypts into a buffer of its own, so no byte reaches the caller
 * before the tag of its whole record has been checked. Guarded by its owner.
 */
final class RecordReader {
    private final SocketIo socket;
    private final NoiseCipher cipher;
    private final RecordBuffer encrypted = new RecordBuffer();
    private final RecordBuffer decrypted = new RecordBuffer();

    /** The length of the latest record whose header has come. After a long one, the next is likely to be long too. */
    private int latestRecordBytes;

    RecordReader(SocketIo socket, NoiseCipher cipher) {
        this.socket = socket;
        this.cipher = cipher;
    }

    /** It reads the socket only if it has nothing buffered, so a caller that reads until then cannot be kept for ever. */
    int read(SocketRange into) throws IOException {
        if (!hasBufferedInput() && !receive()) {
            return -1;
        }
        int room = into.bytes();
        int given = 0;
        while (given < room && hasBufferedInput()) {
            if (decrypted.size() == 0) {
                open();
            }
            int piece = Math.min(decrypted.size(), room - given);
            into.copyFrom(decrypted.bytes, decrypted.head, given, piece);
            decrypted.head += piece;
            given += piece;
        }
        encrypted.shrinkIfEmpty();
        decrypted.shrinkIfEmpty();
        if (given == 0) {
            // Nothing is waiting to be handled, so this time is not part of any round trip.
            cipher.prepare();
        }
        CipherWarmUp.noteTraffic(given);
        return given;
    }

    /** A damaged header counts as input, so that the next read reports it. */
    boolean hasBufferedInput() {
        if (decrypted.size() > 0) {
            return true;
        }
        if (encrypted.size() < HEADER) {
            return false;
        }
        int payload = RecordLayout.payloadBytes(encrypted.bytes, encrypted.head);
        return payload < 0 || encrypted.size() >= payload + OVERHEAD;
    }

    /** Returns false at the end of the stream. */
    private boolean receive() throws IOException {
        if (encrypted.size() >= HEADER) {
            latestRecordBytes = RecordLayout.payloadBytes(encrypted.bytes, encrypted.head) + OVERHEAD;
        }
        encrypted.reserve(latestRecordBytes);
        try {
            int count = socket.read(encrypted.room());
            encrypted.tail += Math.max(count, 0);
            return count >= 0;
        } finally {
            // A blocking socket may have timed out.
            encrypted.shrinkIfEmpty();
        }
    }

    private void open() throws AlteredTrafficException {
        int at = encrypted.head;
        int payload = RecordLayout.payloadBytes(encrypted.bytes, at);
        if (payload < 0) {
            throw new AlteredTrafficException();
        }
        byte kind = RecordLayout.kind(encrypted.bytes, at);
        decrypted.reserve(payload);
        cipher.decrypt(
                RecordLayout.associatedData(kind),
                encrypted.bytes,
                at + HEADER,
                payload + NoiseCipher.TAG_BYTES,
                decrypted.bytes,
                0);
        encrypted.head += payload + OVERHEAD;
        boolean isData = kind == RecordLayout.DATA;
        decrypted.tail = isData ? payload : 0;
        latestRecordBytes = isData ? payload + OVERHEAD : 0;
    }
}
