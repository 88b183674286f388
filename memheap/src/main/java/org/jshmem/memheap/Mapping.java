package org.jshmem.memheap;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jshmem.mca.Fault;

/** One PE's heap file, mapped into this JVM. */
public final class Mapping {
    private final FileChannel channel;
    private final MemorySegment memory;

    Mapping(FileChannel channel, long bytes, Arena arena) throws IOException {
        this.channel = channel;
        this.memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
    }

    /** The whole heap. Only committed parts may be touched. */
    public MemorySegment memory() {
        return memory;
    }

    /** A second mapping of one range, which lives as long as the given shared or automatic arena. */
    public MemorySegment window(long offset, long bytes, Arena arena) {
        CompletableFuture<MemorySegment> window = new CompletableFuture<>();
        // An interrupt during map would close the channel for good, so use a thread that nobody knows.
        Thread.ofPlatform().daemon().name("jshmem-map").start(() -> {
            try {
                window.complete(channel.map(FileChannel.MapMode.READ_WRITE, offset, bytes, arena));
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                window.completeExceptionally(e);
            }
        });
        try {
            return window.join();
        } catch (CompletionException e) {
            throw new Fault(
                    Fault.Kind.SYSTEM,
                    "Cannot map " + bytes + " bytes of the heap: " + e.getCause()
                            + ". Take segments of fewer arrays at once, or raise vm.max_map_count.",
                    e);
        }
    }

    void close() {
        Quietly.close(channel);
    }
}
