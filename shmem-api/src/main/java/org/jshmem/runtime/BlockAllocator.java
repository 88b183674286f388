package org.jshmem.runtime;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jshmem.collectives.CallScope;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.collectives.CollectiveGroup;
import org.jshmem.collectives.ElementType;
import org.jshmem.collectives.FailureVote;
import org.jshmem.mca.errors.Fault;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.memheap.HeapRegion;
import org.jshmem.memheap.PeHeap;
import org.jspecify.annotations.Nullable;

/**
 * Collective allocation on one team; a call that fails anywhere is undone on all. The world's blocks lie in the
 * symmetric region, whose allocator sees the same calls on every PE. Another team's lie in the pool, where its members
 * search for an offset that is free on all of them.
 */
public final class BlockAllocator {
    public static final long CACHE_LINE = 64;

    private final PeRuntime pe;
    private final CollectiveGroup group;
    private final HeapRegion region;
    private final ViewedFreeBlocks viewed;

    /** The blocks of all this PE's teams. */
    private final NavigableMap<Long, SymmetricBlock> live;

    private final BitSet members = new BitSet();
    private final AtomicBoolean busy = new AtomicBoolean();

    BlockAllocator(PeRuntime pe) {
        this(pe, pe.world, pe.environment.heap().symmetric(), new ConcurrentSkipListMap<>());
    }

    private BlockAllocator(
            PeRuntime pe, CollectiveGroup group, HeapRegion region, NavigableMap<Long, SymmetricBlock> live) {
        this.pe = pe;
        this.group = group;
        this.region = region;
        this.viewed = new ViewedFreeBlocks(group, region);
        this.live = live;
        for (int worldPe : group.worldPes()) {
            members.set(worldPe);
        }
    }

    public BlockAllocator forTeam(CollectiveGroup team) {
        return team.equals(group)
                ? this
                : new BlockAllocator(pe, team, pe.environment.heap().pool(), live);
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
        try (CallScope _ = group.compound(call)) {
            long bytes = Checks.product(length, type.bytes());
            // Each round's lowest offset is the highest that any member got in the last, until all get that one.
            for (long lowest = 0; offset < 0; ) {
                String refusal = null;
                try {
                    offset = isWorld() ? region.allocate(bytes, alignment) : region.allocateFrom(lowest, bytes);
                } catch (Fault fault) {
                    refusal = pe.environment.name(pe.job.rank()) + ": " + fault.getMessage();
                }
                String verdict = FailureVote.firstFailure(group, call, a, b, c, refusal);
                if (verdict != null) {
                    if (offset >= 0) {
                        region.free(offset);
                        offset = -1;
                    }
                    if (!viewed.sweep()) {
                        throw exhausted(verdict);
                    }
                    lowest = 0;
                    continue;
                }
                long highest = isWorld() ? lowest : group.agree(call, a, b, c, offset);
                if (highest != lowest) {
                    region.free(offset);
                    offset = -1;
                    lowest = highest;
                }
            }
            SymmetricBlock block = new SymmetricBlock(pe, this, type, offset, length, alignment);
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

    private RuntimeException exhausted(String verdict) {
        String views = viewed.bytes() == 0
                ? ""
                : " Freed arrays still take " + ValueFormats.bytes(viewed.bytes())
                        + ", since the program holds buffer views of them. Drop those views.";
        return pe.translate(new Fault(Fault.FaultKind.HEAP_EXHAUSTED, verdict + views));
    }

    public SymmetricBlock reallocate(SymmetricBlock old, long length) {
        Checks.notNegative("length", length);
        pe.quietAll();
        try (CallScope _ = group.compound()) {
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
        try (CallScope _ = group.compound(call)) {
            block.closeWindows();
            long addressed = group.agree(call, block.offset, 0, 0, block.isAddressed() ? 1 : 0);
            block.retire();
            live.remove(block.offset);
            if (addressed == 0) {
                region.free(block.offset);
            } else {
                viewed.add(block);
            }
        } finally {
            busy.set(false);
        }
    }

    /** Refuses to aim an argument at a PE where this allocator's blocks do not exist. */
    public void requireMember(String argument, int worldPe) {
        if (!members.get(worldPe)) {
            throw new IllegalArgumentException(argument + " would reach world PE " + worldPe
                    + ", which is not in the team that allocated the array");
        }
    }

    /** Collective: frees what is left of a team's blocks, before the team is destroyed. */
    public void freeAll() {
        for (SymmetricBlock block : live.values()) {
            if (block.allocator.equals(this)) {
                free(block, CollectiveCall.DESTROY);
            }
        }
        if (!viewed.isEmpty()) {
            try (CallScope _ = group.compound(CollectiveCall.DESTROY)) {
                // The first step is one that an interrupt or a mismatch can end cleanly.
                group.agree(CollectiveCall.DESTROY, 0, 0, 0, 0);
                viewed.sweep();
            }
        }
    }

    /** The block that starts at or most closely before an offset. */
    @Nullable
    SymmetricBlock find(long offset) {
        Map.Entry<Long, SymmetricBlock> entry = live.floorEntry(offset);
        return entry == null ? null : entry.getValue();
    }

    void updateWriteGuards() {
        live.values().forEach(SymmetricBlock::updateWriteGuard);
    }

    void retireAll() {
        live.values().forEach(SymmetricBlock::retire);
        live.clear();
    }

    private boolean isWorld() {
        return group.equals(pe.world);
    }

    private void enter() {
        if (!busy.compareAndSet(false, true)) {
            throw new IllegalStateException("another thread of this PE is allocating or freeing."
                    + " These calls are collective, so make them one at a time and in the same order on all PEs.");
        }
    }
}
