package org.jshmem.memheap;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;
import org.jshmem.mca.text.ValueFormats;

/**
 * This PE's heap.
 *
 * <pre>
 * 0        64 KiB                            symmetricStart                       size
 * | token  | pool: this PE's own allocations | symmetric: the same on every PE    |
 * </pre>
 */
public final class PeHeap {
    /** After a pool of the default size, aligning the first symmetric block to this wastes nothing. */
    public static final long MAX_ALIGNMENT = 1L << 30;

    private static final long HEADER = HeapRegion.COMMIT_STEP;

    private final SharedHeapMappings mappings;
    private final Path path;
    private final HeapMapping mapping;
    private final PageCommitter committer;
    private final HeapRegion pool;
    private final HeapRegion symmetric;
    private final AtomicBoolean closed = new AtomicBoolean();

    private PeHeap(
            SharedHeapMappings mappings,
            Path path,
            HeapMapping mapping,
            PageCommitter committer,
            long poolEnd,
            ProcessLimits limits) {
        this.mappings = mappings;
        this.path = path;
        this.mapping = mapping;
        this.committer = committer;
        this.pool = new HeapRegion(
                committer,
                HEADER,
                poolEnd,
                new HeapRegion.Purpose(
                        "team memory", "Destroy teams and free mailboxes that are done, or raise memheap_pool_size."));
        this.symmetric = new HeapRegion(
                committer,
                symmetricStart(poolEnd),
                mapping.memory().byteSize(),
                new HeapRegion.Purpose(
                        "symmetric memory",
                        "Free arrays that are done, or raise SHMEM_SYMMETRIC_SIZE." + limits.advice()));
    }

    /**
     * Creates and maps a heap file.
     *
     * @param symmetricBytes the limit of the symmetric region, the same on all PEs; unless the user chose it, this
     *     process's limits may lower it
     * @param pesOnHost how many PEs draw on this host's memory
     */
    public static PeHeap create(Settings settings, long symmetricBytes, int pesOnHost, SharedHeapMappings mappings) {
        return create(settings, symmetricBytes, pesOnHost, mappings, HeapPages.of(settings));
    }

    static PeHeap create(
            Settings settings, long symmetricBytes, int pesOnHost, SharedHeapMappings mappings, HeapPages pages) {
        Path folder = HeapSettings.folder(settings);
        long poolEnd = OffsetAllocator.alignUp(settings.get(HeapSettings.POOL_SIZE), HeapRegion.COMMIT_STEP);
        long start = symmetricStart(poolEnd);
        ProcessLimits limits = ProcessLimits.current();
        long allowed = limits.heapFileBytes(pesOnHost);
        // Beside a pool that takes more than its share, a heap is still worth trying.
        long room = (allowed > start ? allowed - start : allowed / 2) & -HeapRegion.COMMIT_STEP;
        long bytes =
                settings.get(HeapSettings.SYMMETRIC_SIZE).isGiven() ? symmetricBytes : Math.min(symmetricBytes, room);
        long size = OffsetAllocator.alignUp(
                start + Math.clamp(bytes, 1, SymmetricSize.MAX_BYTES), Math.max(HeapRegion.COMMIT_STEP, pages.unit()));
        mappings.enter();
        try {
            HeapFiles.CreatedHeapFile file = HeapFiles.create(folder);
            return open(file, size, poolEnd, pesOnHost, pages, mappings, limits);
        } catch (IOException e) {
            mappings.leave();
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot make a sparse heap file of " + ValueFormats.bytes(size) + " in " + folder + ": " + e
                            + "\nPoint memheap_dir at a writable folder with free space, lower SHMEM_SYMMETRIC_SIZE"
                            + " and memheap_pool_size, or raise 'ulimit -n'." + limits.advice()
                            + (pages.reserved()
                                    ? " On hugetlbfs, each PE's whole file must fit the free huge pages."
                                    : ""),
                    e);
        }
    }

    private static PeHeap open(
            HeapFiles.CreatedHeapFile created,
            long size,
            long poolEnd,
            int pesOnHost,
            HeapPages pages,
            SharedHeapMappings mappings,
            ProcessLimits limits)
            throws IOException {
        Path path = created.path();
        RandomAccessFile file = null;
        try {
            file = new RandomAccessFile(path.toFile(), "rw");
            file.setLength(size);
            if (!pages.reserved()) {
                file.writeLong(0); // commits the token's page
            }
            HeapMapping mapping = mappings.add(path, created.channel(), size, pages);
            mapping.memory().set(JAVA_LONG, 0, ThreadLocalRandom.current().nextLong());
            PageCommitter committer = new PageCommitter(
                    file, mapping.memory(), path.resolveSibling("").toFile(), pesOnHost, pages);
            return new PeHeap(mappings, path, mapping, committer, poolEnd, limits);
        } catch (IOException e) {
            Quietly.delete(path);
            Quietly.close(created.channel());
            if (file != null) {
                Quietly.close(file);
            }
            throw e;
        }
    }

    private static long symmetricStart(long poolEnd) {
        return OffsetAllocator.alignUp(poolEnd, Math.min(MAX_ALIGNMENT, Long.highestOneBit(2 * poolEnd - 1)));
    }

    public MemorySegment memory() {
        return mapping.memory();
    }

    public HeapMapping mapping() {
        return mapping;
    }

    /** For state that only some PEs hold. Its offsets differ from PE to PE, so peers must be told them. */
    public HeapRegion pool() {
        return pool;
    }

    /** For users' arrays. Every PE must make the same calls in the same order. */
    public HeapRegion symmetric() {
        return symmetric;
    }

    /** Tells a transport of all pages from here on. A heap takes one listener, before its first allocation. */
    public void listen(HeapListener listener) {
        pool.listen(listener);
        symmetric.listen(listener);
    }

    /** Whether a range that a peer named may be touched. */
    public boolean isCommitted(long offset, long bytes) {
        return symmetric.holds(offset, bytes) || pool.holds(offset, bytes);
    }

    /** What a peer needs to {@link #attach} this heap. */
    public String address() {
        return token(mapping) + " " + path;
    }

    /** Maps a peer's heap, and proves that it is the peer's memory and not a file of the same name. */
    public HeapMapping attach(String address) throws IOException {
        int space = address.indexOf(' ');
        HeapMapping peer = mappings.attach(Path.of(address.substring(space + 1)), memory().byteSize(), mapping.pages());
        if (!token(peer).equals(address.substring(0, space))) {
            throw new IOException("the file holds another heap");
        }
        return peer;
    }

    /** Removes the file's name, so that its memory goes with the job's last process however that ends. */
    public void unlink() {
        Quietly.delete(path);
    }

    public void close() {
        if (closed.compareAndSet(false, true)) {
            committer.close();
            mappings.leave();
            unlink();
        }
    }

    private static String token(HeapMapping mapping) {
        return Long.toHexString(mapping.memory().get(JAVA_LONG, 0));
    }
}
