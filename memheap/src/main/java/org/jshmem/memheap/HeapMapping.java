package org.jshmem.memheap;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.errors.Quietly;

/** One PE's heap file, mapped into this JVM. */
public final class HeapMapping {
    private static final long MIN_PAGE = 4096;
    private static final int MAX_ATTEMPTS = 200;

    /** A thread stays for a second, since starting one costs far more than a mapping. */
    private static final Executor MAPPERS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform()
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .name("jshmem-map")
                    .factory());

    /** A mapped range, valid until its arena is closed. */
    public record Window(MemorySegment segment, Arena arena) {}

    private final FileChannel channel;
    private final HeapPages pages;
    private final MemorySegment memory;

    HeapMapping(FileChannel channel, long bytes, HeapPages pages, Arena arena) throws IOException {
        this.channel = channel;
        this.pages = pages;
        long length = bytes + (pages.collapsed() ? paddingToHugePage(bytes) : 0);
        this.memory = map(0, length, arena).asSlice(0, bytes);
    }

    /**
     * Huge pages serve only a mapping that starts on one. Linux places a mapping by its end, so one that is longer by
     * this much tends to. Mapping it lengthens the file.
     */
    private long paddingToHugePage(long bytes) {
        try (Arena trial = Arena.ofConfined()) {
            long longest = bytes + PageCollapser.HUGE_PAGE;
            return map(0, longest, trial).address() % PageCollapser.HUGE_PAGE;
        } catch (IOException e) {
            // A ulimit may leave no room for it.
            return 0;
        }
    }

    HeapPages pages() {
        return pages;
    }

    /** The whole heap. Only committed parts may be touched. */
    public MemorySegment memory() {
        return memory;
    }

    /** A second mapping of one range, which is unmapped when no reference to it is left. */
    public MemorySegment pinned(long offset, long bytes) {
        return onPrivateThread(() -> map(offset, bytes, Arena.ofAuto()));
    }

    /** A second mapping of one symmetric range, at an address that is a multiple of the alignment, as its offset is. */
    public Window window(long offset, long bytes, long alignment) {
        return onPrivateThread(() -> alignedWindow(offset, bytes, alignment));
    }

    /**
     * Java cannot ask for an address. But a mapping of the same size tends to land where the last one was, so this
     * maps, looks, and maps again from an earlier part of the file.
     */
    private Window alignedWindow(long offset, long bytes, long alignment) throws IOException {
        long slack = alignment <= MIN_PAGE ? 0 : alignment;
        long lead = 0;
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Arena arena = Arena.ofShared();
            MemorySegment range = map(offset - lead, bytes + slack, arena).asSlice(lead, bytes);
            long miss = -range.address() & (alignment - 1);
            if (miss == 0) {
                return new Window(range, arena);
            }
            arena.close();
            lead = (lead + miss) & (alignment - 1);
        }
        throw new IOException("no address that is a multiple of " + alignment + " was free");
    }

    private MemorySegment map(long offset, long bytes, Arena arena) throws IOException {
        long start = offset & -pages.unit();
        long length = OffsetAllocator.alignUp(offset + bytes, pages.unit()) - start;
        return channel.map(FileChannel.MapMode.READ_WRITE, start, length, arena).asSlice(offset - start, bytes);
    }

    /** An interrupt during map would close the channel for good, so it runs on a thread that nobody knows. */
    private static <T> T onPrivateThread(Callable<T> task) {
        MappingBudget.PROCESS.take();
        CompletableFuture<T> result = new CompletableFuture<>();
        MAPPERS.execute(() -> {
            try {
                result.complete(task.call());
            } catch (Exception | OutOfMemoryError e) {
                result.completeExceptionally(e);
            }
        });
        try {
            return result.join();
        } catch (CompletionException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM,
                    "Cannot map an array's memory: " + e.getCause()
                            + ". Take segments of fewer arrays at once, or raise vm.max_map_count.",
                    e);
        }
    }

    void close() {
        Quietly.close(channel);
    }
}
