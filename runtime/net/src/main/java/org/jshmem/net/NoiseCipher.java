package org.jshmem.net;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * One direction's AES-256-GCM key and its count of messages: the Noise framework's CipherState. The count is the nonce,
 * so a message that is dropped, repeated or moved fails like one that is changed. Guarded by its owner.
 */
final class NoiseCipher {
    static final int KEY_BYTES = 32;
    static final int TAG_BYTES = 16;
    static final byte[] NO_DATA = {};

    /** TLS 1.3 lets one AES-GCM key protect about 90 times as much. */
    static final long BYTES_PER_KEY = 1L << 32;

    /** Noise keeps the highest nonce for making the next key. */
    private static final long REKEY_NONCE = -1;

    private final int mode;
    private final long bytesPerKey;
    private final Cipher cipher;
    private final ByteBuffer iv = ByteBuffer.allocate(Integer.BYTES + Long.BYTES);
    private SecretKeySpec key;
    private long nonce;
    private long bytesUnderKey;
    private boolean prepared;

    /** Both ends renew the key after the message that brings its ciphertext to {@code bytesPerKey}. */
    NoiseCipher(byte[] key, boolean encrypts, long bytesPerKey) {
        this.key = new SecretKeySpec(key, "AES");
        this.mode = encrypts ? Cipher.ENCRYPT_MODE : Cipher.DECRYPT_MODE;
        this.bytesPerKey = bytesPerKey;
        try {
            this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    /** Does the part of the next message's work that needs none of its bytes. Call it when there is time to spare. */
    void prepare() {
        if (prepared) {
            return;
        }
        try {
            if (bytesUnderKey >= bytesPerKey) {
                init(Cipher.ENCRYPT_MODE, REKEY_NONCE);
                key = new SecretKeySpec(cipher.doFinal(new byte[KEY_BYTES]), 0, KEY_BYTES, "AES");
                bytesUnderKey = 0;
            }
            init(mode, nonce++);
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
        // The JDK finishes setting up at the first call after init.
        cipher.getOutputSize(0);
        prepared = true;
    }

    /** Encrypts a message where it lies, and puts its tag after it. The tag also covers the associated data. */
    void encrypt(byte[] associated, byte[] message, int at, int length) {
        begin(associated, length + TAG_BYTES);
        try {
            cipher.doFinal(message, at, length, message, at);
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    /** Decrypts a message, whose length includes its tag, into another array. */
    void decrypt(byte[] associated, byte[] message, int at, int length, byte[] to, int toAt)
            throws AlteredTrafficException {
        begin(associated, length);
        try {
            cipher.doFinal(message, at, length, to, toAt);
        } catch (AEADBadTagException _) {
            throw new AlteredTrafficException();
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    static IllegalStateException unsupported(GeneralSecurityException cause) {
        return new IllegalStateException(
                "this JVM's security providers cannot encrypt with X25519, HKDF-SHA256 and AES-256-GCM: " + cause,
                cause);
    }

    private void begin(byte[] associated, int ciphertextBytes) {
        prepare();
        prepared = false;
        bytesUnderKey += ciphertextBytes;
        if (associated.length > 0) {
            cipher.updateAAD(associated);
        }
    }

    private void init(int direction, long count) throws GeneralSecurityException {
        iv.putLong(Integer.BYTES, count);
        cipher.init(direction, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, iv.array()));
    }
}
