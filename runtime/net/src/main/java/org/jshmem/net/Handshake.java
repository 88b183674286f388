package org.jshmem.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One side of a new connection's proof that both ends know the job's secret.
 *
 * <pre>
 * listener: | service's magic 8 | nonce 16 |
 * caller:   | caller's rank 4 | listener's rank 4 | context 4 | nonce 16 | proof 32 |
 * listener: | 1 if it accepts this connection, else 0 | proof 32 |
 * </pre>
 *
 * Each proof covers all that was said before it, so it is useless on another connection, to another service or in the
 * other direction. The listener proves nothing until the caller has. The messages are far smaller than a new socket's
 * buffer, so a write is whole or has failed; a read takes exactly one message, and leaves what follows in the socket.
 */
public final class Handshake {
    /** What listens. Its magic spells a name and the version of its protocol. */
    public enum Service {
        HUB(0x4A53484D48554232L),
        TRANSPORT(0x4A53484D454D5401L);

        private final long magic;

        Service(long magic) {
            this.magic = magic;
        }
    }

    /** Which PE calls which, and for which context. */
    public record PeerHello(int from, int to, int context) {
        /** For the hub, to which a PE introduces itself afterwards. */
        public static final PeerHello NONE = new PeerHello(-1, -1, 0);
    }

    /** Reads or writes a range of the transcript, and returns how many bytes it moved, or -1 at the end. */
    private interface ByteMover {
        int move(byte[] bytes, int offset, int length) throws IOException;
    }

    private static final int GREETING_END = Long.BYTES + JobSecret.NONCE_BYTES;
    private static final int HELLO_END =
            GREETING_END + 3 * Integer.BYTES + JobSecret.NONCE_BYTES + JobSecret.PROOF_BYTES;
    private static final int ANSWER_END = HELLO_END + 1 + JobSecret.PROOF_BYTES;

    private final Service service;
    private final JobSecret secret;
    private final ByteMover reader;
    private final ByteMover writer;
    private final ByteBuffer transcript = ByteBuffer.allocate(ANSWER_END);

    public Handshake(Service service, JobSecret secret, SocketChannel socket) {
        this.service = service;
        this.secret = secret;
        reader = (bytes, offset, length) -> socket.read(ByteBuffer.wrap(bytes, offset, length));
        writer = (bytes, offset, length) -> socket.write(ByteBuffer.wrap(bytes, offset, length));
    }

    /** Over a blocking socket, whose time limit holds and which an interrupt does not close. */
    public Handshake(Service service, JobSecret secret, Socket socket) throws IOException {
        this.service = service;
        this.secret = secret;
        reader = socket.getInputStream()::read;
        writer = (bytes, offset, length) -> {
            socket.getOutputStream().write(bytes, offset, length);
            return length;
        };
    }

    /** The listener's first step. */
    public void greet() throws IOException {
        transcript.putLong(service.magic).put(JobSecret.nonce());
        send(0);
    }

    /** The listener's second step: the proven hello, or null if it has not all come. */
    public @Nullable PeerHello readHello() throws IOException {
        if (!receive(HELLO_END)) {
            return null;
        }
        requireProof();
        ByteBuffer hello = transcript.slice(GREETING_END, 3 * Integer.BYTES);
        return new PeerHello(hello.getInt(), hello.getInt(), hello.getInt());
    }

    /** The listener's last step. */
    public void answer(boolean accepted) throws IOException {
        transcript.put((byte) (accepted ? 1 : 0));
        prove();
        send(HELLO_END);
    }

    /** Takes the caller's side further. Returns whether the listener has answered; {@link #isAccepted} says how. */
    public boolean call(PeerHello hello) throws IOException {
        if (!isGreeted()) {
            if (!receive(GREETING_END)) {
                return false;
            }
            if (transcript.getLong(0) != service.magic) {
                throw new ProtocolException("another program answers there, or another version of this one");
            }
            transcript.putInt(hello.from()).putInt(hello.to()).putInt(hello.context());
            transcript.put(JobSecret.nonce());
            prove();
            send(GREETING_END);
        }
        if (!receive(ANSWER_END)) {
            return false;
        }
        requireProof();
        return true;
    }

    /** Whether the listener's first message has come. One that hangs up after it has refused the hello or its proof. */
    public boolean isGreeted() {
        return transcript.position() >= GREETING_END;
    }

    public boolean isAccepted() {
        return transcript.get(HELLO_END) == 1;
    }

    private void prove() {
        transcript.put(secret.prove(Arrays.copyOf(transcript.array(), transcript.position())));
    }

    private void requireProof() throws ProtocolException {
        int start = transcript.position() - JobSecret.PROOF_BYTES;
        byte[] bytes = transcript.array();
        if (!secret.verifies(Arrays.copyOf(bytes, start), Arrays.copyOfRange(bytes, start, transcript.position()))) {
            throw new ProtocolException("it has another secret");
        }
    }

    private void send(int from) throws IOException {
        int length = transcript.position() - from;
        if (writer.move(transcript.array(), from, length) < length) {
            throw new IOException("the socket took only part of the handshake");
        }
    }

    private boolean receive(int end) throws IOException {
        int count = reader.move(transcript.array(), transcript.position(), end - transcript.position());
        if (count < 0) {
            throw new EOFException("it hung up");
        }
        return transcript.position(transcript.position() + count).position() == end;
    }
}
