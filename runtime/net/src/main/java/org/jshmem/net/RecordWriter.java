package org.jshmem.net;

import static org.jshmem.net.RecordLayout.HEADER;
import static org.jshmem.net.RecordLayout.MAX_PAYLOAD;
import static org.jshmem.net.RecordLayout.OVERHEAD;

import java.io.IOException;
import java.util.Arrays;

/** The sending half of an {@link EncryptedSocketIo}. Guarded by its owner. */
final class RecordWriter {
    private final SocketIo socket;
    private final NoiseCipher cipher;
    private final RecordBuffer unsent = new RecordBuffer();

    /** The longest payload since the last filler. */
    private int longestPayload;

    private boolean wroteSinceLastLook;

    RecordWriter(SocketIo socket, NoiseCipher cipher) {
        this.socket = socket;
        this.cipher = cipher;
    }

    /** Encrypts and sends until the socket is full. The last records that it made may stay in the buffer. */
    int write(SocketRange from, boolean more) throws IOException {
        flush();
        int bytes = from.bytes();
        int taken = 0;
        while (taken < bytes && !hasBufferedOutput()) {
            unsent.reserve(bytes - taken + OVERHEAD);
            do {
                int payload = Math.min(bytes - taken, MAX_PAYLOAD);
                from.copyTo(taken, unsent.bytes, unsent.tail + HEADER, payload);
                seal(payload, RecordLayout.DATA);
                longestPayload = Math.max(longestPayload, payload);
                taken += payload;
            } while (taken < bytes && unsent.bytes.length - unsent.tail >= MAX_PAYLOAD + OVERHEAD);
            wroteSinceLastLook = true;
            send(more && taken == bytes);
        }
        unsent.shrinkIfEmpty();
        // The record is on its way, so this time is not part of any round trip.
        cipher.prepare();
        CipherWarmUp.noteTraffic(taken);
        return taken;
    }

    boolean hasBufferedOutput() {
        return unsent.size() > 0;
    }

    boolean flush() throws IOException {
        if (!hasBufferedOutput()) {
            return false;
        }
        boolean moved = send(false);
        unsent.shrinkIfEmpty();
        return moved;
    }

    /**
     * A reader notices missing bytes only when others arrive in their place. If the last request is cut short, none
     * would, and both ends would wait for ever. So a writer that has fallen silent sends one more record, which is long
     * enough to complete any of those before it. A time limit at the reader would not do, since a sender may be stopped
     * in a debugger or a long collection.
     */
    boolean sendFillerIfIdle() throws IOException {
        if (wroteSinceLastLook || hasBufferedOutput()) {
            wroteSinceLastLook = false;
            return true;
        }
        if (longestPayload > 0) {
            unsent.reserve(longestPayload + OVERHEAD);
            Arrays.fill(unsent.bytes, HEADER, HEADER + longestPayload, (byte) 0);
            seal(longestPayload, RecordLayout.FILLER);
            longestPayload = 0;
            flush();
        }
        return false;
    }

    /** Makes a record of the payload that lies after the room for a header at the buffer's tail. */
    private void seal(int payload, byte kind) {
        RecordLayout.writeHeader(unsent.bytes, unsent.tail, payload, kind);
        cipher.encrypt(RecordLayout.associatedData(kind), unsent.bytes, unsent.tail + HEADER, payload);
        unsent.tail += payload + OVERHEAD;
    }

    private boolean send(boolean more) throws IOException {
        int sent = socket.write(unsent.contents(), more);
        unsent.head += sent;
        return sent > 0;
    }
}
