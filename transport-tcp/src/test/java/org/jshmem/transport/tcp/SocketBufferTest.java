package org.jshmem.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class SocketBufferTest {
    private static final int FULL = 1 << 16;

    private final SocketBuffer out = new SocketBuffer(Arena.ofAuto(), FULL);

    @Test
    void growsOnlyAsFarAsAPayloadCallsForAndKeepsItsContents() {
        out.append(7, 9);
        out.growFor(100);
        assertThat(out.capacity).isEqualTo(SocketBuffer.FIRST_BYTES);
        out.growFor(SocketBuffer.FIRST_BYTES);
        assertThat(out.capacity).isEqualTo(FULL);
        assertThat(out.grow()).isFalse();

        out.growFor(Long.MAX_VALUE);

        assertThat(out.capacity).isEqualTo(4 * FULL + SocketBuffer.FIRST_BYTES);
        assertThat(out.grow()).isFalse();
        assertThat(new long[] {out.size(), out.word(0), out.word(1)}).containsExactly(16, 7, 9);
    }
}
