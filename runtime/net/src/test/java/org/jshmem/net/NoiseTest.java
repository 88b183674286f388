package org.jshmem.net;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.jshmem.net.NoiseCipher.NO_DATA;
import static org.jshmem.net.NoiseCipher.TAG_BYTES;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The expected bytes are the published vectors for Noise_NNpsk0_25519_AESGCM_SHA256 with empty handshake payloads, from
 * vectors.txt of github.com/flynn/noise 1.0.0.
 */
class NoiseTest {
    private static final HexFormat HEX = HexFormat.of();
    private static final byte[] PSK = "!verysecretverysecretverysecret!".getBytes(US_ASCII);
    private static final byte[] INITIATORS_KEY =
            HEX.parseHex("202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f");
    private static final byte[] RESPONDERS_KEY =
            HEX.parseHex("4142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f60");

    @ParameterizedTest
    @CsvSource({
        "'', 4833316e6c21d899aec6c5f0c6e85e13, d3ec4419885d86e6d7310fb1d2263afd",
        "notsecret, 86959ba2f588031f633a6c0e54a14ae5, c8783e80be055a8f51e32418393af7cd"
    })
    void bothSidesGiveThePublishedBytes(String prologue, String firstTag, String secondTag) throws Exception {
        NoiseHandshake initiator = new NoiseHandshake(true, prologue.getBytes(US_ASCII), PSK, INITIATORS_KEY);
        NoiseHandshake responder = new NoiseHandshake(false, prologue.getBytes(US_ASCII), PSK, RESPONDERS_KEY);

        byte[] first = initiator.writeMessage();
        assertThat(first)
                .isEqualTo(HEX.parseHex("358072d6365880d1aeea329adf9121383851ed21a28e3b75e965d0d2cd166254" + firstTag));
        responder.readMessage(first);
        byte[] second = responder.writeMessage();
        assertThat(second)
                .isEqualTo(
                        HEX.parseHex("64b101b1d0be5a8704bd078f9895001fc03e8e9f9522f188dd128d9846d48466" + secondTag));
        initiator.readMessage(second);

        assertCarries(
                initiator,
                responder,
                "yellowsubmarine",
                "6a7b199c69a64cc2ea3c556cf17489fd2ae452d3f3c2a0871cebd327fc31c6");
        assertCarries(
                responder,
                initiator,
                "submarineyellow",
                "e58d43e0c69d8c15df523586b2c58ca40cb0472b5b3775f1cca807fee28a71");
    }

    @Test
    void anotherKeyOrPrologueIsRefused() {
        byte[] first = new NoiseHandshake(true, NO_DATA, PSK, INITIATORS_KEY).writeMessage();
        assertThatThrownBy(() -> new NoiseHandshake(false, NO_DATA, new byte[32], RESPONDERS_KEY).readMessage(first))
                .isInstanceOf(AlteredTrafficException.class);
        assertThatThrownBy(() -> new NoiseHandshake(false, new byte[1], PSK, RESPONDERS_KEY).readMessage(first))
                .isInstanceOf(AlteredTrafficException.class);
    }

    /** Noise's next key is the encryption of 32 zeros under the highest nonce, and the count of messages goes on. */
    @Test
    void theKeyIsRenewedAsNoiseSpecifies() throws Exception {
        byte[] plain = new byte[100];
        long threeMessages = 3L * (plain.length + TAG_BYTES);
        NoiseCipher sending = new NoiseCipher(PSK, true, threeMessages);
        NoiseCipher receiving = new NoiseCipher(PSK, false, threeMessages);
        byte[] key = PSK;
        for (int nonce = 0; nonce < 10; nonce++) {
            if (nonce > 0 && nonce % 3 == 0) {
                key = Arrays.copyOf(gcm(key, -1, new byte[32]), 32);
            }
            byte[] message = encrypt(sending, plain);
            assertThat(message).isEqualTo(gcm(key, nonce, plain));
            assertThat(decrypt(receiving, message)).isEqualTo(plain);
        }
    }

    private static void assertCarries(NoiseHandshake from, NoiseHandshake to, String text, String expected)
            throws AlteredTrafficException {
        byte[] message = encrypt(from.split(true), text.getBytes(US_ASCII));
        assertThat(message).isEqualTo(HEX.parseHex(expected));
        assertThat(decrypt(to.split(false), message)).asString(US_ASCII).isEqualTo(text);
    }

    private static byte[] encrypt(NoiseCipher cipher, byte[] plain) {
        byte[] message = Arrays.copyOf(plain, plain.length + TAG_BYTES);
        cipher.encrypt(NO_DATA, message, 0, plain.length);
        return message;
    }

    private static byte[] decrypt(NoiseCipher cipher, byte[] message) throws AlteredTrafficException {
        byte[] plain = new byte[message.length - TAG_BYTES];
        cipher.decrypt(NO_DATA, message, 0, message.length, plain, 0);
        return plain;
    }

    private static byte[] gcm(byte[] key, long nonce, byte[] plain) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        byte[] iv = ByteBuffer.allocate(12).putLong(4, nonce).array();
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, iv));
        return cipher.doFinal(plain);
    }
}
