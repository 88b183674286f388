package org.jshmem.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Random;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class JobSecretTest {
    @Test
    void aProofIsTheJdksHmac() throws GeneralSecurityException {
        Random random = new Random(2104);
        Mac mac = Mac.getInstance("HmacSHA256");
        for (int length = 0; length < 200; length++) {
            byte[] key = new byte[JobSecret.PROOF_BYTES];
            byte[] message = new byte[length];
            random.nextBytes(key);
            random.nextBytes(message);
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            assertThat(JobSecret.decode(HexFormat.of().formatHex(key)).prove(message))
                    .isEqualTo(mac.doFinal(message));
        }
    }
}
