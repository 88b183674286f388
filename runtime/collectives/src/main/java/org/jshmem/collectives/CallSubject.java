package org.jshmem.collectives;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The value type or the mailbox that a call is about.
 *
 * @param identity what must be the same on all members
 * @param name what messages call it, which may differ between members
 * @param structure what a mismatch shows when identities differ; it may be empty
 */
public record CallSubject(long identity, String name, String structure) {
    /** How many words hold the two texts for another PE to read. Longer texts are cut. */
    static final int WORDS = 48;

    static final CallSubject NONE = new CallSubject(0, "", "");

    static CallSubject read(long identity, long[] words, int at) {
        ByteBuffer bytes = ByteBuffer.allocate(WORDS * Long.BYTES);
        bytes.asLongBuffer().put(words, at, WORDS);
        String[] texts = new String(bytes.array(), UTF_8).split("\0", 3);
        return new CallSubject(identity, texts[0], texts.length == 3 ? texts[1] : texts[texts.length - 1] + "...");
    }

    void write(long[] words, int at) {
        byte[] bytes = Arrays.copyOf((name + '\0' + structure).getBytes(UTF_8), WORDS * Long.BYTES);
        ByteBuffer.wrap(bytes).asLongBuffer().get(words, at, WORDS);
    }
}
