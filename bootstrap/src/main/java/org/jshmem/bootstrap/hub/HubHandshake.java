package org.jshmem.bootstrap.hub;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jshmem.net.JobSecret;

/**
 * How a PE and the hub prove to each other that they know the secret.
 *
 * <pre>
 * hub: | "JSHMHUB1": 8 | hub's nonce: 16 |
 * PE:  | PE's nonce: 16 | proof of ('P', both nonces): 32 |
 * hub: | proof of ('H', both nonces): 32 |     or it hangs up
 * </pre>
 */
final class HubHandshake {
    static final int RESPONSE_BYTES = JobSecret.NONCE_BYTES + JobSecret.PROOF_BYTES;
    private static final byte[] MAGIC = "JSHMHUB1".getBytes(US_ASCII);
    private static final int CHALLENGE_BYTES = MAGIC.length + JobSecret.NONCE_BYTES;

    private HubHandshake() {}

    /** What the hub opens with. */
    static byte[] challenge() {
        return ByteBuffer.allocate(CHALLENGE_BYTES)
                .put(MAGIC)
                .put(JobSecret.nonce())
                .array();
    }

    /** The hub's last word, to a PE whose response is right. */
    static byte[] confirm(JobSecret secret, byte[] challenge, ByteBuffer response) throws ProtocolException {
        byte[] nonce = new byte[JobSecret.NONCE_BYTES];
        byte[] proof = new byte[JobSecret.PROOF_BYTES];
        response.get(nonce).get(proof);
        if (!secret.verifies(transcript('P', challenge, nonce), proof)) {
            throw new ProtocolException("it has another secret");
        }
        return secret.prove(transcript('H', challenge, nonce));
    }

    /** The PE's whole side. */
    static void respond(JobSecret secret, InputStream in, OutputStream out) throws IOException {
        byte[] challenge = in.readNBytes(CHALLENGE_BYTES);
        if (challenge.length < CHALLENGE_BYTES || !Arrays.equals(challenge, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw new ProtocolException("another program answers there");
        }
        byte[] nonce = JobSecret.nonce();
        out.write(ByteBuffer.allocate(RESPONSE_BYTES)
                .put(nonce)
                .put(secret.prove(transcript('P', challenge, nonce)))
                .array());
        if (!secret.verifies(transcript('H', challenge, nonce), in.readNBytes(JobSecret.PROOF_BYTES))) {
            throw new ProtocolException("it has another secret");
        }
    }

    private static byte[] transcript(char speaker, byte[] challenge, byte[] nonce) {
        return ByteBuffer.allocate(1 + CHALLENGE_BYTES + JobSecret.NONCE_BYTES)
                .put((byte) speaker)
                .put(challenge)
                .put(nonce)
                .array();
    }
}
