package org.jshmem.tests.conformance;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.SymmetricLongArray;
import org.jshmem.buffers.Buffers;

/** Uses up nearly all mappings, and then asks for segments and views until they are refused. */
public final class SegmentLimitProgram {
    static final Path LIMIT = Path.of("/proc/sys/vm/max_map_count");

    private SegmentLimitProgram() {}

    public static void main(String[] args) throws IOException {
        int limit = limit();
        int used = Files.readAllLines(Path.of("/proc/self/maps"), ISO_8859_1).size();
        try (FileChannel page = FileChannel.open(Path.of(args[0]))) {
            // Leaves about 1,000 mappings beside the JVM's share.
            for (int i = used + Math.min(limit / 8, 8192) + 1000; i < limit; i++) {
                page.map(FileChannel.MapMode.READ_ONLY, 0, 1, Arena.global());
            }
        }
        Shmem.run(shmem -> {
            SymmetricLongArray first = shmem.mallocLong(1);
            MemorySegment freed = first.localSegment();
            SymmetricLongArray[] spare = new SymmetricLongArray[200];
            for (int i = 0; i < spare.length; i++) {
                spare[i] = shmem.mallocLong(1);
                spare[i].localSegment().set(JAVA_LONG, 0, i);
            }
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 3000; i++) {
                            shmem.mallocLong(1).localSegment().set(JAVA_LONG, 0, i);
                        }
                    })
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContaining("vm.max_map_count");
            assertThatThrownBy(() -> {
                        for (int i = 0; i < 3000; i++) {
                            Buffers.agrona(shmem.mallocLong(1)).putLong(0, i);
                        }
                    })
                    .hasMessageContaining("vm.max_map_count");
            assertThat(spare[7].slice(0, 1).localSegment().get(JAVA_LONG, 0)).isEqualTo(7);
            for (SymmetricLongArray array : spare) {
                array.free();
            }
            first.free();
            assertThatIllegalStateException().isThrownBy(() -> freed.get(JAVA_LONG, 0));
            assertThat(shmem.mallocLong(1, 1 << 16).localSegment().address() % (1 << 16))
                    .isZero();
            System.out.println("ok");
        });
    }

    static int limit() throws IOException {
        return Integer.parseInt(Files.readAllLines(LIMIT).getFirst());
    }
}
