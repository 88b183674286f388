package org.jshmem.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.jshmem.net.NoiseCipher.BYTES_PER_KEY;
import static org.jshmem.net.NoiseCipher.KEY_BYTES;
import static org.jshmem.net.NoiseCipher.NO_DATA;
import static org.jshmem.net.NoiseCipher.TAG_BYTES;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.spec.NamedParameterSpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;
import java.util.Arrays;
import javax.crypto.KDF;
import javax.crypto.KeyAgreement;
import javax.crypto.spec.HKDFParameterSpec;

/**
 * One side of the Noise framework's handshake NNpsk0, with empty payloads. The private methods have the names that its
 * specification gives them.
 *
 * <pre>
 * initiator: psk, e
 * responder: e, ee
 * </pre>
 *
 * Only holders of the pre-shared key can complete it. Its keys also depend on a fresh X25519 exchange, so a recorded
 * connection stays secret even if that key becomes known later.
 */
final class NoiseHandshake {
    /** Each message is a public key and the tag of the empty payload. */
    static final int MESSAGE_BYTES = KEY_BYTES + TAG_BYTES;

    private static final String PROTOCOL = "Noise_NNpsk0_25519_AESGCM_SHA256";
    private static final byte[] BASE_POINT = Arrays.copyOf(new byte[] {9}, KEY_BYTES);

    private final boolean initiator;
    private final byte[] privateKey;
    private byte[] peersPublicKey = NO_DATA;
    private byte[] key = NO_DATA;

    // The name is exactly as long as a hash, so it is used as it is.
    private byte[] hash = PROTOCOL.getBytes(US_ASCII);
    private byte[] chainingKey = hash;

    /**
     * Starts a handshake.
     *
     * @param prologue what the two ends have said before, on which they must agree
     * @param privateKey 32 random bytes that are never used again
     */
    NoiseHandshake(boolean initiator, byte[] prologue, byte[] presharedKey, byte[] privateKey) {
        this.initiator = initiator;
        this.privateKey = privateKey;
        mixHash(prologue);
        mixKeyAndHash(presharedKey);
    }

    /** This side's one message. The responder reads before it writes. */
    byte[] writeMessage() {
        byte[] publicKey = dh(BASE_POINT);
        mixPublicKey(publicKey);
        if (!initiator) {
            mixKey(dh(peersPublicKey));
        }
        byte[] message = Arrays.copyOf(publicKey, MESSAGE_BYTES);
        new NoiseCipher(key, true, BYTES_PER_KEY).encrypt(hash, message, KEY_BYTES, 0);
        mixHash(Arrays.copyOfRange(message, KEY_BYTES, MESSAGE_BYTES));
        return message;
    }

    void readMessage(byte[] message) throws AlteredTrafficException {
        peersPublicKey = Arrays.copyOf(message, KEY_BYTES);
        mixPublicKey(peersPublicKey);
        if (initiator) {
            mixKey(dh(peersPublicKey));
        }
        new NoiseCipher(key, false, BYTES_PER_KEY).decrypt(hash, message, KEY_BYTES, TAG_BYTES, NO_DATA, 0);
        mixHash(Arrays.copyOfRange(message, KEY_BYTES, MESSAGE_BYTES));
    }

    /** The cipher for what this side sends or for what it receives, once both messages have passed. */
    NoiseCipher split(boolean sending) {
        return new NoiseCipher(hkdf(NO_DATA, 2)[sending == initiator ? 0 : 1], sending, BYTES_PER_KEY);
    }

    /** In a handshake with a pre-shared key, a public key goes into the chaining key as well as the hash. */
    private void mixPublicKey(byte[] publicKey) {
        mixHash(publicKey);
        mixKey(publicKey);
    }

    private void mixHash(byte[] data) {
        MessageDigest sha = JobSecret.sha256();
        sha.update(hash);
        hash = sha.digest(data);
    }

    private void mixKey(byte[] material) {
        byte[][] outputs = hkdf(material, 2);
        chainingKey = outputs[0];
        key = outputs[1];
    }

    private void mixKeyAndHash(byte[] material) {
        byte[][] outputs = hkdf(material, 3);
        chainingKey = outputs[0];
        mixHash(outputs[1]);
        key = outputs[2];
    }

    private byte[][] hkdf(byte[] material, int count) {
        try {
            byte[] all = KDF.getInstance("HKDF-SHA256")
                    .deriveData(HKDFParameterSpec.ofExtract()
                            .addSalt(chainingKey)
                            .addIKM(material)
                            .thenExpand(null, count * KEY_BYTES));
            byte[][] outputs = new byte[count][];
            for (int i = 0; i < count; i++) {
                outputs[i] = Arrays.copyOfRange(all, i * KEY_BYTES, (i + 1) * KEY_BYTES);
            }
            return outputs;
        } catch (GeneralSecurityException e) {
            throw NoiseCipher.unsupported(e);
        }
    }

    private byte[] dh(byte[] publicKey) {
        // X25519 writes a point with its lowest byte first, and ignores the highest bit.
        byte[] bigEndian = new byte[KEY_BYTES];
        for (int i = 0; i < KEY_BYTES; i++) {
            bigEndian[i] = publicKey[KEY_BYTES - 1 - i];
        }
        BigInteger point = new BigInteger(1, bigEndian).clearBit(KEY_BYTES * Byte.SIZE - 1);
        try {
            KeyFactory keys = KeyFactory.getInstance("X25519");
            KeyAgreement agreement = KeyAgreement.getInstance("X25519");
            agreement.init(keys.generatePrivate(new XECPrivateKeySpec(NamedParameterSpec.X25519, privateKey)));
            agreement.doPhase(keys.generatePublic(new XECPublicKeySpec(NamedParameterSpec.X25519, point)), true);
            return agreement.generateSecret();
        } catch (GeneralSecurityException e) {
            throw NoiseCipher.unsupported(e);
        }
    }
}
