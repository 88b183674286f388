package org.jshmem.net;

import static org.jshmem.net.NoiseCipher.BYTES_PER_KEY;
import static org.jshmem.net.NoiseCipher.KEY_BYTES;
import static org.jshmem.net.NoiseCipher.NO_DATA;
import static org.jshmem.net.NoiseCipher.TAG_BYTES;

import java.util.concurrent.atomic.AtomicLong;

/**
 * Gets the JDK's AES-GCM compiled. It uses the processor's AES instructions only once the optimising compiler has
 * compiled it, and is 200 times slower until then. That takes thousands of calls whatever their size, which for long
 * records means many seconds. So when a JVM begins to move bulk data, a thread makes those calls on short messages.
 */
final class CipherWarmUp {
    /** A JVM that encrypts less than this would lose more time by the warm-up than it gained. */
    private static final long TRIGGER_BYTES = 1 << 20;

    private static final int MESSAGES = 15_000;

    /** The JDK has one path for blocks of 512 bytes, one for blocks of 16, and one for the bytes that are left. */
    private static final int[] LENGTHS = {512, 512 + 16, 16, 512 + 16 + 8, 512, 8};

    private static final AtomicLong TRAFFIC = new AtomicLong();

    private CipherWarmUp() {}

    static void noteTraffic(int bytes) {
        if (TRAFFIC.get() < TRIGGER_BYTES && bytes > RecordBuffer.SMALL_BYTES) {
            long before = TRAFFIC.getAndAdd(bytes);
            if (before < TRIGGER_BYTES && before + bytes >= TRIGGER_BYTES) {
                Thread.ofPlatform().daemon().name("jshmem-cipher").start(CipherWarmUp::run);
            }
        }
    }

    private static void run() {
        NoiseCipher sending = new NoiseCipher(new byte[KEY_BYTES], true, BYTES_PER_KEY);
        NoiseCipher receiving = new NoiseCipher(new byte[KEY_BYTES], false, BYTES_PER_KEY);
        byte[] message = new byte[1024];
        byte[] decrypted = new byte[message.length];
        try {
            for (int i = 0; i < MESSAGES; i++) {
                int length = LENGTHS[i % LENGTHS.length];
                sending.encrypt(NO_DATA, message, 0, length);
                receiving.decrypt(NO_DATA, message, 0, length + TAG_BYTES, decrypted, 0);
            }
        } catch (AlteredTrafficException e) {
            throw new IllegalStateException("this JVM's AES-GCM cannot decrypt what it encrypted", e);
        }
    }
}
