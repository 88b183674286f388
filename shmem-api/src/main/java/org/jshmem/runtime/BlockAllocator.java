package org.jshmem.runtime;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.HeapRegion;
import org.jshmem.memheap.PeHeap;
import org.jspecify.annotations.Nullable;

/** Collective allocation. Every PE's allocator sees the same calls, and a call that fails anywhere is undone on all. */
public final class BlockAllocator {
    public static final long CACHE_LINE = 64;

    private final PeRuntime pe;
    private final HeapRegion region;
    private final NavigableMap<Long, SymmetricBlock> live = new ConcurrentSkipListMap<>();
    private final AtomicBoolean busy = new AtomicBoolean();

    BlockAllocator(PeRuntime pe) {
        this.pe = pe;
        this.region = pe.environment.heap().symmetric();
    }

    public SymmetricBlock allocate(ElementType type, long length, long alignment) {
        Checks.notNegative("length", length);
        if (Long.bitCount(alignment) != 1 || alignment < 0 || alignment > PeHeap.MAX_ALIGNMENT) {
            throw new IllegalArgumentException(
                    "alignment " + alignment + " is not a power of two from 1 to " + PeHeap.MAX_ALIGNMENT);
        }
        return allocate(type, length, alignment, CollectiveCall.MALLOC, type.ordinal(), length, alignment);
    }

    /** Allocates in a call of which all PEs must agree on the three numbers. */
    public SymmetricBlock allocate(
            ElementType type, long length, long alignment, CollectiveCall call, long a, long b, long c) {
        pe.checkOpen();
        pe.quiet(pe.defaultPort);
        enter();
        long offset = -1;
        try {
            String refusal = null;
            try {
                offset = region.allocate(Checks.product(length, type.bytes()), alignment);
            } catch (Fault fault) {
                refusal = pe.environment.name(pe.job.rank()) + ": " + fault.getMessage();
            }
            String verdict;
            try (CallScope _ = pe.world.compound(call)) {
                verdict = FailureVote.reach(pe.world, call, a, b, c, refusal);
            }
            if (verdict != null) {
                throw pe.translate(new Fault(Fault.FaultKind.HEAP_EXHAUSTED, verdict));
            }
            SymmetricBlock block = new SymmetricBlock(pe, type, offset, length, alignment);
            live.put(offset, block);
            offset = -1;
            return block;
        } finally {
            if (offset >= 0) {
                region.free(offset);
            }
            busy.set(false);
        }
    }

    public SymmetricBlock reallocate(SymmetricBlock old, long length) {
        Checks.notNegative("length", length);
        pe.quietAll();
        try (CallScope _ = pe.world.compound()) {
            // The allocation's barrier ends all writes to the old block, and the free's holds back those to the new
            // one.
            SymmetricBlock block =
                    allocate(old.type, length, old.alignment, CollectiveCall.REALLOC, old.offset, length, 0);
            MemorySegment.copy(pe.memory, old.offset, pe.memory, block.offset, Math.min(old.bytes(), block.bytes()));
            release(old, CollectiveCall.FREE);
            return block;
        }
    }

    public void free(SymmetricBlock block, CollectiveCall call) {
        block.checkLive();
        pe.quietAll();
        release(block, call);
    }

    /** The block stays live until all PEs agree, so that a mismatch or an interrupt leaves it usable. */
    private void release(SymmetricBlock block, CollectiveCall call) {
        enter();
        try (CallScope _ = pe.world.compound(call)) {
            long pinnedHere = block.closeWindows() ? 1 : 0;
            long pinned = pe.world.agree(call, block.offset, 0, 0, pinnedHere);
            block.retire();
            live.remove(block.offset);
            if (pinned == 0) {
                region.free(block.offset);
            }
        } finally {
            busy.set(false);
        }
    }

    /** The block that starts at or most closely before an offset. */
    @Nullable
    SymmetricBlock find(long offset) {
        Map.Entry<Long, SymmetricBlock> entry = live.floorEntry(offset);
        return entry == null ? null : entry.getValue();
    }

    void retireAll() {
        live.values().forEach(SymmetricBlock::retire);
        live.clear();
    }

    private void enter() {
        if (!busy.compareAndSet(false, true)) {
            throw new IllegalStateException("another thread of this PE is allocating or freeing."
                    + " These calls are collective, so make them one at a time and in the same order on all PEs.");
        }
    }
}
