package org.jshmem.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import org.junit.jupiter.api.Test;

class StagingTest {
    private static final int FULL = 1 << 16;

    private final Staging out = new Staging(Arena.ofAuto(), FULL);

    @Test
    void growsOnlyAsFarAsAPayloadCallsForAndKeepsItsContents() {
        out.append(7, 9);
        out.growFor(100);
        assertThat(out.capacity).isEqualTo(Staging.FIRST_BYTES);
        out.growFor(Staging.FIRST_BYTES);
        assertThat(out.capacity).isEqualTo(FULL);
        assertThat(out.grow()).isFalse();

        out.growFor(Long.MAX_VALUE);

        assertThat(out.capacity).isEqualTo(4 * FULL + Staging.FIRST_BYTES);
        assertThat(out.grow()).isFalse();
        assertThat(new long[] {out.size(), out.word(0), out.word(1)}).containsExactly(16, 7, 9);
    }
}
