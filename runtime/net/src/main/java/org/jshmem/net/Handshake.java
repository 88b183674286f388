package org.jshmem.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One side of the opening of a connection. Both ends prove that they know the job's secret, and if either of them
 * requires encryption, they also run a {@link NoiseHandshake}.
 *
 * <pre>
 * listener: | service's magic 8 | requires encryption 1 | nonce 16 |
 * caller:   | caller's rank 4 | listener's rank 4 | context 4 | requires encryption 1 | nonce 16 | Noise 48 | proof 32 |
 * listener: | accepts this connection 1 | Noise 48 | proof 32 |
 * </pre>
 *
 * Each proof covers all that was said before it. So it is useless on another connection, to another service or in the
 * other direction, and nobody on the path can change whether an end requires encryption. All that precedes Noise's first
 * message is its prologue. Without encryption the two Noise fields are zero, and no cipher is loaded.
 *
 * <p>The listener proves and computes nothing until the caller has given its proof. The messages are far smaller than a
 * new socket's buffer, so a write is whole or has failed. A read takes exactly one message, and leaves what follows in
 * the socket.
 */
public final class Handshake {
    /** What listens. Its magic spells a name and the version of its protocol. */
    public enum Service {
        HUB(0x4A53484D48554233L),
        TRANSPORT(0x4A53484D454D5402L);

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

    private static final int LISTENERS_FLAG = Long.BYTES;
    private static final int GREETING_END = LISTENERS_FLAG + 1 + JobSecret.NONCE_BYTES;
    private static final int CALLERS_FLAG = GREETING_END + 3 * Integer.BYTES;
    private static final int PROLOGUE_END = CALLERS_FLAG + 1 + JobSecret.NONCE_BYTES;
    private static final int HELLO_END = PROLOGUE_END + NoiseHandshake.MESSAGE_BYTES + JobSecret.PROOF_BYTES;
    private static final int ANSWER_END = HELLO_END + 1 + NoiseHandshake.MESSAGE_BYTES + JobSecret.PROOF_BYTES;

    private final Service service;
    private final JobSecret secret;
    private final boolean requiresEncryption;
    private final SocketIo socket;
    private final ByteBuffer transcript = ByteBuffer.allocate(ANSWER_END);
    private final SocketRange range = SocketRange.of(transcript.array());
    private @Nullable NoiseHandshake noise;

    /** Prepares either side of a connection whose other end has the address {@code peer}. */
    public Handshake(Service service, JobSecret secret, EncryptionMode mode, InetAddress peer, SocketIo socket) {
        this.service = service;
        this.secret = secret;
        this.requiresEncryption = mode.isRequiredWith(peer);
        this.socket = socket;
    }

    /** The listener's first step. */
    public void greet() throws IOException {
        transcript.putLong(service.magic).put(flag(requiresEncryption)).put(JobSecret.nonce());
        send(0);
    }

    /** The listener's second step: the proven hello, or null if it has not all come. */
    public @Nullable PeerHello readHello() throws IOException {
        if (!receive(HELLO_END)) {
            return null;
        }
        requireProof();
        startNoise(false);
        readNoise(PROLOGUE_END);
        ByteBuffer hello = transcript.slice(GREETING_END, 3 * Integer.BYTES);
        return new PeerHello(hello.getInt(), hello.getInt(), hello.getInt());
    }

    /** The listener's last step. */
    public void answer(boolean accepted) throws IOException {
        transcript.put(flag(accepted));
        writeNoise();
        prove();
        send(HELLO_END);
    }

    /** Takes the caller's side further. Returns whether the listener has answered; {@link #isAccepted} says how. */
    public boolean call(PeerHello hello) throws IOException {
        if (!isGreeted()) {
            boolean whole = receive(GREETING_END);
            // Checked early, since the greeting of another version may be shorter.
            if (transcript.position() >= Long.BYTES && transcript.getLong(0) != service.magic) {
                throw new ProtocolException("another program answers there, or another version of this one");
            }
            if (!whole) {
                return false;
            }
            transcript.putInt(hello.from()).putInt(hello.to()).putInt(hello.context());
            transcript.put(flag(requiresEncryption)).put(JobSecret.nonce());
            startNoise(true);
            writeNoise();
            prove();
            send(GREETING_END);
        }
        if (!receive(ANSWER_END)) {
            return false;
        }
        requireProof();
        readNoise(HELLO_END + 1);
        return true;
    }

    /** Whether the listener's first message has come. One that hangs up after it has refused the hello or its proof. */
    public boolean isGreeted() {
        return transcript.position() >= GREETING_END;
    }

    public boolean isAccepted() {
        return transcript.get(HELLO_END) == 1;
    }

    /**
     * What to read and write through once the handshake is over: the given way to its socket, with encryption around it
     * if either end required that. Call it only once, since two writers would use the same nonces.
     */
    public SocketIo protect(SocketIo plain) {
        return noise == null ? plain : new EncryptedSocketIo(plain, noise.split(true), noise.split(false));
    }

    private void startNoise(boolean initiator) {
        if (transcript.get(LISTENERS_FLAG) != 0 || transcript.get(CALLERS_FLAG) != 0) {
            noise = new NoiseHandshake(
                    initiator,
                    Arrays.copyOf(transcript.array(), PROLOGUE_END),
                    secret.presharedKey(),
                    JobSecret.randomBytes(NoiseCipher.KEY_BYTES));
        }
    }

    private void writeNoise() {
        transcript.put(noise == null ? new byte[NoiseHandshake.MESSAGE_BYTES] : noise.writeMessage());
    }

    private void readNoise(int at) throws AlteredTrafficException {
        if (noise != null) {
            noise.readMessage(Arrays.copyOfRange(transcript.array(), at, at + NoiseHandshake.MESSAGE_BYTES));
        }
    }

    private static byte flag(boolean value) {
        return (byte) (value ? 1 : 0);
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
        range.select(from, transcript.position());
        if (socket.write(range, false) < range.bytes()) {
            throw new IOException("the socket took only part of the handshake");
        }
    }

    private boolean receive(int end) throws IOException {
        int count = socket.read(range.select(transcript.position(), end));
        if (count < 0) {
            throw new EOFException("it hung up");
        }
        return transcript.position(transcript.position() + count).position() == end;
    }
}
