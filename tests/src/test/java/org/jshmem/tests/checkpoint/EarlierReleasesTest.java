package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jshmem.Shmem;
import org.jshmem.junit.ShmemTest;

/** Every release opens the checkpoints of all earlier ones. Add a fixture for a new format; never change an old one. */
class EarlierReleasesTest {
    @ShmemTest(pes = 2)
    void opensRelease1(Shmem shmem) throws URISyntaxException {
        Path fixture = Path.of(getClass().getResource("/checkpoints/1.0.0").toURI());
        var bytes = shmem.mallocByte(2);
        var shorts = shmem.mallocShort(2);
        var ints = shmem.mallocInt(2);
        var longs = shmem.mallocLong(2);
        var floats = shmem.mallocFloat(2);
        var doubles = shmem.mallocDouble(2);

        assertThat(shmem.checkpoint(fixture)
                        .add("bytes", bytes)
                        .add("shorts", shorts)
                        .add("ints", ints)
                        .add("longs", longs)
                        .add("floats", floats)
                        .add("größe 100%", doubles)
                        .restore())
                .hasValue(40);

        int pe = shmem.myPe();
        assertThat(bytes.getLocal(1)).isEqualTo((byte) (-1 - pe));
        assertThat(shorts.getLocal(1)).isEqualTo((short) (0x0102 + pe));
        assertThat(ints.getLocal(1)).isEqualTo(0x01020304 + pe);
        assertThat(longs.getLocal(1)).isEqualTo(0x0102030405060708L + pe);
        assertThat(floats.getLocal(1)).isEqualTo(0.5f + pe);
        assertThat(doubles.getLocal(1)).isEqualTo(Math.PI + pe);
    }

    /** Two PEs saved it. Each PE's part of the array and of the grid has two blocks. */
    @ShmemTest(
            pes = {1, 2, 3},
            spml = "shm")
    void opensFormat2(Shmem shmem) throws URISyntaxException {
        Path fixture = Path.of(getClass().getResource("/checkpoints/1.1.0").toURI());
        ElasticState state = new ElasticState(shmem, fixture, 129);
        state.checkpoint().require("what format 2 could not save", "");
        assertThat(state.restoreAndCheck()).isEqualTo(40);
    }

    @ShmemTest(
            pes = {1, 2, 3},
            spml = "shm")
    void opensFormat3(Shmem shmem) throws URISyntaxException {
        Path fixture = Path.of(getClass().getResource("/checkpoints/1.2.0").toURI());
        ElasticState state = new ElasticState(shmem, fixture, 9);
        state.checkpoint().require("rate", "0.5").require("input file", "größe=1.txt");
        assertThat(state.restoreAndCheck()).isEqualTo(40);
    }
}
