package org.jshmem.tests.checkpoint;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;

/** Arrays of every type in a checkpoint, whose bytes follow from the PE and a step. */
record State(Shmem shmem, Checkpoint checkpoint, List<SymmetricArray> arrays) {
    static State of(Shmem shmem, Path folder, long length) {
        List<SymmetricArray> arrays = List.of(
                shmem.mallocByte(3),
                shmem.mallocShort(5),
                shmem.mallocInt(0),
                shmem.mallocLong(length),
                shmem.mallocFloat(7),
                shmem.mallocDouble(2));
        Checkpoint checkpoint = shmem.checkpoint(folder);
        for (int i = 0; i < arrays.size(); i++) {
            checkpoint.add("array " + i, arrays.get(i));
        }
        return new State(shmem, checkpoint, arrays);
    }

    State fill(long step) {
        arrays.forEach(array -> array.localSegment().copyFrom(MemorySegment.ofArray(bytes(array, step))));
        return this;
    }

    void save(long step) {
        fill(step);
        checkpoint.save(step);
    }

    void expectRestored(long step) {
        assertThat(checkpoint.restore()).hasValue(step);
        expectHolds(step);
    }

    void expectHolds(long step) {
        for (SymmetricArray array : arrays) {
            assertThat(array.localSegment().toArray(JAVA_BYTE)).as("%s", array).isEqualTo(bytes(array, step));
        }
    }

    private byte[] bytes(SymmetricArray array, long step) {
        byte[] bytes = new byte[(int) array.localSegment().byteSize()];
        new Random(step * 1_000_003 + shmem.myPe() * 1009L + array.length()).nextBytes(bytes);
        return bytes;
    }
}
