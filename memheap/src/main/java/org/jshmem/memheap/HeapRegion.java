package org.jshmem.memheap;

import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.ValueFormats;
import org.jspecify.annotations.Nullable;

/** A part of this PE's heap that hands out zeroed, committed blocks. Thread-safe. */
public final class HeapRegion {
    /** A multiple of every page size in use. */
    static final long COMMIT_STEP = 64 << 10;

    /** Smaller tails stay committed, so that a loop of allocations makes no system calls. */
    private static final long TRIM_THRESHOLD = 16 << 20;

    /**
     * How messages speak of a region.
     *
     * @param contents such as "symmetric memory"
     * @param advice what to do when it is full
     */
    record Purpose(String contents, String advice) {}

    private final PageCommitter committer;
    private final OffsetAllocator allocator;
    private final long start;
    private final long limit;
    private final Purpose purpose;
    private volatile long committed;
    private long everUsed;
    private @Nullable HeapListener listener;

    HeapRegion(PageCommitter committer, long start, long limit, Purpose purpose) {
        this.committer = committer;
        this.allocator = new OffsetAllocator(start, limit);
        this.start = start;
        this.limit = limit;
        this.purpose = purpose;
        this.committed = start;
        this.everUsed = start;
    }

    /**
     * The offset of a new block, which starts on a cache line at least.
     *
     * @param alignment a power of two
     * @throws Fault of kind HEAP_EXHAUSTED, having changed nothing
     */
    public synchronized long allocate(long bytes, long alignment) {
        return commit(allocator.allocate(bytes, alignment), bytes);
    }

    /** The same for the lowest free place at or after an offset, which is that of a block of some PE, or 0. */
    public synchronized long allocateFrom(long lowest, long bytes) {
        return commit(allocator.allocateFrom(lowest, bytes), bytes);
    }

    private long commit(long offset, long bytes) {
        if (offset == OffsetAllocator.FULL) {
            throw exhausted(
                    bytes,
                    "the limit is " + ValueFormats.bytes(limit - start) + " per PE, of which "
                            + ValueFormats.bytes(allocator.used()) + " are in use.\n" + purpose.advice());
        }
        long needed = OffsetAllocator.alignUp(allocator.top(), COMMIT_STEP);
        if (needed > committed) {
            String refusal = committer.commit(committed, needed);
            if (refusal == null && listener != null) {
                refusal = listener.grown(committed, needed);
            }
            if (refusal != null) {
                allocator.free(offset);
                giveBack(committed);
                throw exhausted(bytes, refusal);
            }
            committed = needed;
        }
        if (offset < everUsed) {
            committer.zero(offset, Math.min(bytes, everUsed - offset));
        }
        everUsed = Math.max(everUsed, allocator.top());
        return offset;
    }

    /** Releases a block that no PE will touch again. */
    public synchronized void free(long offset) {
        allocator.free(offset);
        long needed = OffsetAllocator.alignUp(allocator.top(), COMMIT_STEP);
        if (listener != null && committer.isEnd(limit)) {
            listener.unusedFrom(needed);
        }
        if (committed - needed >= TRIM_THRESHOLD && committer.canTruncate(limit)) {
            long kept = listener == null ? needed : listener.release(needed);
            if (kept < committed) {
                giveBack(kept);
            }
        }
    }

    synchronized void listen(HeapListener only) {
        if (listener != null || committed > start) {
            throw new IllegalStateException("a heap takes one listener, before its first allocation");
        }
        listener = only;
    }

    /** Whether the range lies within this region's committed pages. */
    boolean holds(long offset, long bytes) {
        return offset >= start && bytes >= 0 && bytes <= committed - offset;
    }

    /** Only the file's tail can be given back, and so only by the last region. */
    private void giveBack(long from) {
        if (committer.canTruncate(limit)) {
            committed = from;
            everUsed = Math.min(everUsed, from);
            if (listener == null) {
                committer.truncate(from);
            } else {
                listener.runUndisturbed(() -> committer.truncate(from));
            }
        }
    }

    private Fault exhausted(long bytes, String why) {
        return new Fault(
                Fault.FaultKind.HEAP_EXHAUSTED,
                "cannot allocate " + ValueFormats.bytes(bytes) + " of " + purpose.contents() + ": " + why);
    }
}
