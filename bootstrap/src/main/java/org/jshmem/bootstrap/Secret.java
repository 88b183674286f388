package org.jshmem.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A job's random key. Connections prove that they know it; it never crosses the wire itself. */
public final class Secret {
    public static final int NONCE_BYTES = 16;
    public static final int PROOF_BYTES = 32;
    private static final String ALGORITHM = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final byte[] key;

    private Secret(byte[] key) {
        this.key = key;
    }

    public static Secret random() {
        byte[] key = new byte[PROOF_BYTES];
        RANDOM.nextBytes(key);
        return new Secret(key);
    }

    /** Reads what {@link #encode} wrote, or throws IllegalArgumentException. */
    static Secret decode(String text) {
        if (text.length() != 2 * PROOF_BYTES) {
            throw new IllegalArgumentException("expected " + 2 * PROOF_BYTES + " hexadecimal digits");
        }
        return new Secret(HexFormat.of().parseHex(text));
    }

    /** From text that a user chose. */
    static Secret fromPhrase(String phrase) {
        return new Secret(new byte[PROOF_BYTES]).derive(phrase);
    }

    String encode() {
        return HexFormat.of().formatHex(key);
    }

    /** Another secret, which only holders of this one can compute. */
    Secret derive(String salt) {
        return new Secret(prove(("derive " + salt).getBytes(UTF_8)));
    }

    public static byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return nonce;
    }

    /** What only a holder of the secret can compute from a message. */
    public byte[] prove(byte[] message) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("every JDK has " + ALGORITHM, e);
        }
    }

    public boolean verifies(byte[] message, byte[] proof) {
        return MessageDigest.isEqual(prove(message), proof);
    }
}
