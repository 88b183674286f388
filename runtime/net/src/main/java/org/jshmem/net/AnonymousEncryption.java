package org.jshmem.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.jshmem.net.NoiseCipher.KEY_BYTES;
import static org.jshmem.net.NoiseCipher.TAG_BYTES;
import static org.jshmem.net.RecordLayout.MAX_PAYLOAD;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Encrypts messages between two ends that share no secret yet, such as the message that brings a host the job's secret.
 * It is the {@link NoiseHandshake} with a pre-shared key of zeros. So it hides the messages from anyone who only listens,
 * but it cannot tell who the other end is. After the handshake, one thread at a time may encrypt, and one may decrypt.
 */
public final class AnonymousEncryption {
    private final NoiseHandshake handshake;
    private @Nullable NoiseCipher sending;
    private @Nullable NoiseCipher receiving;

    /** The initiator writes its handshake message and then reads the other's. The responder reads first. */
    public AnonymousEncryption(boolean initiator) {
        handshake = new NoiseHandshake(
                initiator, NoiseCipher.NO_DATA, new byte[KEY_BYTES], JobSecret.randomBytes(KEY_BYTES));
    }

    public byte[] writeHandshake() {
        return handshake.writeMessage();
    }

    public void readHandshake(byte[] message) throws AlteredTrafficException {
        if (message.length != NoiseHandshake.MESSAGE_BYTES) {
            throw new AlteredTrafficException();
        }
        handshake.readMessage(message);
    }

    /** Call it once, when both handshake messages have passed. */
    public void finishHandshake() {
        sending = handshake.split(true);
        receiving = handshake.split(false);
    }

    /** Makes a Noise message of each piece of the data. Their tags also cover the label and the whole length. */
    public byte[] encrypt(String label, byte[] data) {
        int pieces = Math.max(1, Math.ceilDiv(data.length, MAX_PAYLOAD));
        byte[] encrypted = new byte[data.length + pieces * TAG_BYTES];
        for (int piece = 0; piece < pieces; piece++) {
            int at = piece * (MAX_PAYLOAD + TAG_BYTES);
            int length = Math.min(MAX_PAYLOAD, data.length - piece * MAX_PAYLOAD);
            System.arraycopy(data, piece * MAX_PAYLOAD, encrypted, at, length);
            Objects.requireNonNull(sending).encrypt(associatedData(label, encrypted), encrypted, at, length);
        }
        CipherWarmUp.noteTraffic(data.length);
        return encrypted;
    }

    public byte[] decrypt(String label, byte[] encrypted) throws AlteredTrafficException {
        int pieces = Math.max(1, Math.ceilDiv(encrypted.length, MAX_PAYLOAD + TAG_BYTES));
        byte[] data = new byte[encrypted.length];
        for (int piece = 0; piece < pieces; piece++) {
            int at = piece * (MAX_PAYLOAD + TAG_BYTES);
            int length = Math.min(MAX_PAYLOAD + TAG_BYTES, encrypted.length - at);
            Objects.requireNonNull(receiving)
                    .decrypt(associatedData(label, encrypted), encrypted, at, length, data, piece * MAX_PAYLOAD);
        }
        CipherWarmUp.noteTraffic(data.length);
        return Arrays.copyOf(data, encrypted.length - pieces * TAG_BYTES);
    }

    private static byte[] associatedData(String label, byte[] encrypted) {
        return (encrypted.length + " " + label).getBytes(UTF_8);
    }
}
