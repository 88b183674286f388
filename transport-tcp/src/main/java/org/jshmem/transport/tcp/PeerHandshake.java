package org.jshmem.transport.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import org.jshmem.net.JobSecret;
import org.jspecify.annotations.Nullable;

/**
 * One side of a new connection's proof that both ends know the job's secret, and are the PEs that they seem.
 *
 * <pre>
 * listener: | magic 8 | nonce 16 |
 * caller:   | caller's rank 4 | listener's rank 4 | lane 4 | nonce 16 | proof 32 |
 * listener: | 1 if it takes this connection, else 0 | proof 32 |
 * </pre>
 *
 * Each proof covers all that was said before it. The messages are far smaller than a new socket's buffer, so a write is
 * whole or has failed; reads take exactly one message, which leaves the first frames in the socket.
 */
final class PeerHandshake {
    /** Who calls whom. */
    record PeerHello(int from, int to, int context) {}

    /** "JSHMEMT" and the protocol's version. */
    private static final long MAGIC = 0x4A53484D454D5401L;

    private static final int GREETING_END = Long.BYTES + JobSecret.NONCE_BYTES;
    private static final int HELLO_END =
            GREETING_END + 3 * Integer.BYTES + JobSecret.NONCE_BYTES + JobSecret.PROOF_BYTES;
    private static final int VERDICT_END = HELLO_END + 1 + JobSecret.PROOF_BYTES;

    final SocketChannel socket;
    private final JobSecret secret;
    private final ByteBuffer transcript = ByteBuffer.allocate(VERDICT_END);

    PeerHandshake(SocketChannel socket, JobSecret secret) {
        this.socket = socket;
        this.secret = secret;
    }

    void greet() throws IOException {
        transcript.putLong(MAGIC).put(JobSecret.nonce());
        send(0);
    }

    /** The listener's second step: the proven hello, or null if it has not all come. */
    @Nullable
    PeerHello readHello() throws IOException {
        if (!receive(HELLO_END)) {
            return null;
        }
        requireProof();
        return new PeerHello(
                transcript.getInt(GREETING_END),
                transcript.getInt(GREETING_END + Integer.BYTES),
                transcript.getInt(GREETING_END + 2 * Integer.BYTES));
    }

    void answer(boolean taken) throws IOException {
        transcript.put((byte) (taken ? 1 : 0));
        prove();
        send(HELLO_END);
    }

    /** The caller's steps. Returns whether the listener has answered; {@link #isTaken} then says how. */
    boolean call(PeerHello hello) throws IOException {
        if (transcript.position() < GREETING_END) {
            if (!receive(GREETING_END)) {
                return false;
            }
            if (transcript.getLong(0) != MAGIC) {
                throw new ProtocolException("what listens there is not a PE of this version");
            }
            transcript
                    .putInt(hello.from())
                    .putInt(hello.to())
                    .putInt(hello.context())
                    .put(JobSecret.nonce());
            prove();
            send(GREETING_END);
        }
        if (!receive(VERDICT_END)) {
            return false;
        }
        requireProof();
        return true;
    }

    boolean isTaken() {
        return transcript.get(HELLO_END) == 1;
    }

    private void prove() {
        transcript.put(secret.prove(Arrays.copyOf(transcript.array(), transcript.position())));
    }

    private void requireProof() throws ProtocolException {
        int start = transcript.position() - JobSecret.PROOF_BYTES;
        byte[] bytes = transcript.array();
        if (!secret.verifies(Arrays.copyOf(bytes, start), Arrays.copyOfRange(bytes, start, transcript.position()))) {
            throw new ProtocolException("the other end does not know this job's secret");
        }
    }

    private void send(int from) throws IOException {
        ByteBuffer message = ByteBuffer.wrap(transcript.array(), from, transcript.position() - from);
        socket.write(message);
        if (message.hasRemaining()) {
            throw new IOException("the socket took only part of the handshake");
        }
    }

    private boolean receive(int end) throws IOException {
        int count = socket.read(transcript.limit(end));
        transcript.limit(VERDICT_END);
        if (count < 0) {
            throw new EOFException("it hung up");
        }
        return transcript.position() == end;
    }
}
