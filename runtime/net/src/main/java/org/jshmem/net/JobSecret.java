package org.jshmem.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;

/** A job's random key. Connections prove that they know it; it never crosses the wire itself. */
public final class JobSecret {
    static final int NONCE_BYTES = 16;
    static final int PROOF_BYTES = 32;
    private static final int BLOCK_BYTES = 64;
    private static final byte INNER_PAD = 0x36;
    private static final byte OUTER_PAD = 0x5C;

    private final byte[] key;

    private JobSecret(byte[] key) {
        this.key = key;
    }

    public static JobSecret random() {
        return new JobSecret(randomBytes(PROOF_BYTES));
    }

    /** Reads what {@link #encode} wrote, or throws IllegalArgumentException. */
    public static JobSecret decode(String text) {
        if (text.length() != 2 * PROOF_BYTES) {
            throw new IllegalArgumentException("expected " + 2 * PROOF_BYTES + " hexadecimal digits");
        }
        return new JobSecret(HexFormat.of().parseHex(text));
    }

    /** From text that a user chose. */
    public static JobSecret fromPhrase(String phrase) {
        return new JobSecret(new byte[PROOF_BYTES]).derive(phrase);
    }

    public String encode() {
        return HexFormat.of().formatHex(key);
    }

    /** Another secret, which only holders of this one can compute. */
    public JobSecret derive(String salt) {
        return new JobSecret(prove(("derive " + salt).getBytes(UTF_8)));
    }

    /** The key for Noise, which is not the one that makes the handshake's proofs. */
    byte[] presharedKey() {
        return derive("noise").key;
    }

    public static byte[] nonce() {
        return randomBytes(NONCE_BYTES);
    }

    /** What only a holder of the secret can compute from a message: its HMAC-SHA256. */
    public byte[] prove(byte[] message) {
        // RFC 2104, spelt out because the first use of javax.crypto.Mac costs each JVM 55 ms.
        return digest(OUTER_PAD, digest(INNER_PAD, message));
    }

    boolean verifies(byte[] message, byte[] proof) {
        return MessageDigest.isEqual(prove(message), proof);
    }

    private byte[] digest(byte pad, byte[] message) {
        byte[] block = Arrays.copyOf(key, BLOCK_BYTES);
        for (int i = 0; i < block.length; i++) {
            block[i] ^= pad;
        }
        MessageDigest sha = sha256();
        sha.update(block);
        return sha.digest(message);
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}
