package org.jshmem.memheap;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PeHeapTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    private Settings settings;
    private PeHeap heap;

    @BeforeEach
    void create() {
        settings = Settings.of(Map.of("memheap_dir", folder.toString()));
        heap = PeHeap.create(settings, 64 * MIB, 1, new SharedHeapMappings());
    }

    @AfterEach
    void close() {
        heap.close();
    }

    private Path file() {
        return Path.of(heap.address().split(" ", 2)[1]);
    }

    @Test
    void theFileIsPrivateAndTheHeapOutlivesItsName() throws IOException {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file())))
                .isEqualTo("rw-------");
        heap.unlink();
        long offset = heap.symmetric().allocate(MIB, 64);
        heap.memory().set(JAVA_LONG, offset + MIB - 8, 7);
        assertThat(heap.memory().get(JAVA_LONG, offset + MIB - 8)).isEqualTo(7);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void onlyAllocatedPagesCountAsCommittedAndALargeTailGoesBack() {
        long small = heap.symmetric().allocate(100, 64);
        assertThat(heap.isCommitted(small, 100)).isTrue();
        assertThat(heap.isCommitted(small, MIB)).isFalse();
        assertThat(heap.isCommitted(small - 8, 16)).isFalse();
        assertThat(heap.isCommitted(small, Long.MAX_VALUE)).isFalse();
        assertThat(heap.isCommitted(0, 8)).isFalse();

        long large = heap.symmetric().allocate(32 * MIB, 64);
        assertThat(heap.isCommitted(large, 32 * MIB)).isTrue();
        heap.symmetric().free(large);
        assertThat(heap.isCommitted(large, MIB)).isFalse();
        assertThat(heap.isCommitted(small, 100)).isTrue();
    }

    /** Notes what it hears in MiB from the symmetric region's start, refuses more than 48, and keeps the first 4. */
    private final class NotingListener implements HeapListener {
        final List<String> heard = new ArrayList<>();

        @Override
        public String grown(long from, long to) {
            heard.add("grown " + mebibytes(from) + " " + mebibytes(to));
            return to - from > 48 * MIB ? "too much to pin" : null;
        }

        @Override
        public void unusedFrom(long offset) {
            heard.add("unused " + mebibytes(offset));
        }

        @Override
        public long release(long from) {
            heard.add("release " + mebibytes(from) + (heap.isCommitted(from, MIB) ? "" : " too late"));
            return Math.max(from, PeHeap.MAX_ALIGNMENT + 4 * MIB);
        }

        @Override
        public void runUndisturbed(Runnable truncation) {
            heard.add("cut");
            truncation.run();
        }

        private static long mebibytes(long offset) {
            return (offset - PeHeap.MAX_ALIGNMENT) / MIB;
        }
    }

    @Test
    void aListenerHearsOfPagesBeforeTheyAreUsedAndBeforeTheyGo() {
        NotingListener listener = new NotingListener();
        heap.listen(listener);
        heap.symmetric().allocate(MIB, 64);
        long large = heap.symmetric().allocate(32 * MIB, 64);
        heap.memory().set(JAVA_LONG, large, 7);
        heap.symmetric().free(large);
        assertThat(heap.isCommitted(large, 3 * MIB)).isTrue();
        assertThat(heap.isCommitted(large, 3 * MIB + 1)).isFalse();

        assertThatThrownBy(() -> heap.symmetric().allocate(60 * MIB, 64)).hasMessageEndingWith("too much to pin");
        assertThat(heap.symmetric().allocate(8 * MIB, 64)).isEqualTo(large);
        assertThat(heap.memory().get(JAVA_LONG, large)).isZero();
        assertThat(listener.heard)
                .containsExactly(
                        "grown 0 1", "grown 1 33", "unused 1", "release 1", "cut", "grown 4 61", "cut", "grown 4 9");
    }

    @Test
    void reusedMemoryIsZeroWhetherOrNotItWentBack() {
        for (HeapRegion region : new HeapRegion[] {heap.symmetric(), heap.pool()}) {
            region.allocate(100, 64);
            for (long bytes : new long[] {1000, 3 * MIB + 1, 20 * MIB, 1001, 21 * MIB}) {
                long offset = region.allocate(bytes, 64);
                MemorySegment block = heap.memory().asSlice(offset, bytes);
                assertThat(block.mismatch(MemorySegment.ofArray(new byte[(int) bytes])))
                        .isEqualTo(-1);
                block.fill((byte) -1);
                region.free(offset);
            }
        }
    }

    @Test
    void exhaustionNamesBothSizesAndChangesNothing() {
        long first = heap.symmetric().allocate(MIB, 64);
        assertThatThrownBy(() -> heap.symmetric().allocate(128 * MIB, 64))
                .isInstanceOfSatisfying(
                        Fault.class, f -> assertThat(f.kind()).isEqualTo(Fault.FaultKind.HEAP_EXHAUSTED))
                .hasMessageContainingAll("128 MiB", "64 MiB", "SHMEM_SYMMETRIC_SIZE");
        assertThat(heap.symmetric().allocate(MIB, 64)).isEqualTo(first + MIB);
    }

    @Test
    void anInterruptDoesNotBreakAllocationOrMapping() {
        Thread.currentThread().interrupt();
        long offset = heap.symmetric().allocate(MIB, 64);
        heap.mapping().pinned(offset, MIB).set(JAVA_BYTE, 5, (byte) 9);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(heap.memory().get(JAVA_BYTE, offset + 5)).isEqualTo((byte) 9);
    }

    @Test
    void aWindowIsAlignedInTheAddressSpaceAndShowsTheSameBytes() {
        for (long alignment = 2; alignment <= 16 * MIB; alignment *= 2) {
            long offset = heap.symmetric().allocate(100, alignment);
            heap.memory().set(JAVA_LONG, offset, alignment);
            HeapMapping.Window window = heap.mapping().window(offset, 100, alignment);
            assertThat(window.segment().address() % alignment).isZero();
            assertThat(window.segment().get(JAVA_LONG, 0)).isEqualTo(alignment);
            window.arena().close();
        }
    }

    @Test
    void attachingProvesThatTheFileIsThePeersHeap() throws IOException {
        PeHeap peer = PeHeap.create(settings, 64 * MIB, 1, new SharedHeapMappings());
        try {
            long offset = heap.symmetric().allocate(8, 8);
            peer.attach(heap.address()).memory().set(JAVA_LONG, offset, 42);
            assertThat(heap.memory().get(JAVA_LONG, offset)).isEqualTo(42);
            assertThatThrownBy(() -> peer.attach("0 " + file())).hasMessageContaining("another heap");
            assertThatThrownBy(() -> peer.attach("0 " + folder.resolve("gone"))).isInstanceOf(IOException.class);
        } finally {
            peer.close();
        }
    }

    @Test
    void accessAfterCloseThrows() {
        long offset = heap.symmetric().allocate(8, 8);
        heap.close();
        assertThatIllegalStateException().isThrownBy(() -> heap.memory().get(JAVA_LONG, offset));
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aSweepTakesLitterOnly() throws IOException {
        Path litter = Files.createFile(folder.resolve("jshmem-heap-dead-1"));
        Path other = Files.createFile(folder.resolve("notes"));
        Path link = Files.createSymbolicLink(folder.resolve("jshmem-heap-link-1"), other);
        HeapFiles.sweep(settings);
        assertThat(litter).doesNotExist();
        assertThat(new Path[] {other, link, file()}).allMatch(Files::exists);
    }

    @Test
    void anotherProcessesSweepSparesALiveHeap() throws Exception {
        Path litter = Files.createFile(folder.resolve("jshmem-heap-dead-1"));
        Process sweeper = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Sweeper.class.getName(),
                        folder.toString())
                .start();
        assertThat(sweeper.waitFor()).isZero();
        assertThat(litter).doesNotExist();
        assertThat(file()).exists();
    }

    @Test
    void aMissingFolderIsRefusedWithTheMend() {
        Settings missing =
                Settings.of(Map.of("memheap_dir", folder.resolve("absent").toString()));
        assertThatThrownBy(() -> PeHeap.create(missing, MIB, 1, new SharedHeapMappings()))
                .hasMessageContainingAll("absent", "memheap_dir");
    }

    public static final class Sweeper {
        public static void main(String[] args) {
            HeapFiles.sweep(Settings.of(Map.of("memheap_dir", args[0])));
        }
    }
}
