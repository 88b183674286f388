package org.jshmem.memheap;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jshmem.mca.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeapPagesTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    private PeHeap heap(HeapPages pages) {
        Settings settings = Settings.of(Map.of("memheap_dir", folder.toString()));
        return PeHeap.create(settings, 41 * MIB, 1, new SharedHeapMappings(), pages);
    }

    @Test
    void hugePagesAreOfferedOnlyInTheModesThatAllowThem() throws IOException {
        String modes = "always within_size advise never deny force";
        Path file = folder.resolve("mode");
        assertThat(HeapPages.isOffered(file)).isFalse();
        for (String mode : modes.split(" ")) {
            Files.writeString(file, modes.replace(mode, "[" + mode + "]"));
            assertThat(HeapPages.isOffered(file)).as(mode).isEqualTo(mode.matches("always|within_size|advise"));
        }
    }

    @Test
    void aReservedHeapIsMappedInWholePagesAndKeepsThem() {
        PeHeap heap = heap(new HeapPages(2 * MIB, true, false));
        assertThat(heap.memory().byteSize() % (2 * MIB)).isZero();
        heap.symmetric().allocate(100, 64);
        long offset = heap.symmetric().allocate(32 * MIB, 64);
        MemorySegment pinned = heap.mapping().pinned(offset, 32 * MIB);
        pinned.set(JAVA_LONG, 32 * MIB - 8, 7);
        assertThat(pinned.byteSize()).isEqualTo(32 * MIB);
        assertThat(heap.memory().get(JAVA_LONG, offset + 32 * MIB - 8)).isEqualTo(7);

        heap.symmetric().free(offset);
        assertThat(heap.isCommitted(offset, 32 * MIB)).isTrue();
        assertThat(heap.symmetric().allocate(32 * MIB, 64)).isEqualTo(offset);
        assertThat(pinned.get(JAVA_LONG, 32 * MIB - 8)).isZero();
        heap.close();
    }

    @Test
    void collapsingKeepsTheContentsAndPeersCanAttach() throws IOException {
        PeHeap heap = heap(new HeapPages(1, false, true));
        PeHeap peer = heap(HeapPages.ORDINARY);
        long offset = heap.symmetric().allocate(8, 64);
        heap.memory().set(JAVA_LONG, offset, 7);
        heap.symmetric().allocate(8 * MIB, 64);
        assertThat(peer.attach(heap.address()).memory().get(JAVA_LONG, offset)).isEqualTo(7);
        heap.close();
        peer.close();
    }
}
