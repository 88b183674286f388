package org.jshmem.transport.ofi;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.frames.FrameEndpoint;
import org.jshmem.frames.RegionDirectory;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.HeapListener;
import org.jshmem.transport.ofi.Fabric.Registration;
import org.jshmem.transport.ofi.RegionTable.RegisteredRegion;
import org.jspecify.annotations.Nullable;

/**
 * Registers this PE's heap as it grows, and remembers the regions of its peers' heaps, each of which it asks for on first
 * use. Thread-safe.
 *
 * <p>A region is closed only when no block is left in it, so no transfer should be using it. All PEs free the same blocks, so
 * each knows which of its peers' regions may have been closed, and forgets those without being told.
 */
final class HeapRegistrations implements HeapListener, RegionDirectory {
    /** Bounds the freed pages that stay because they share a region with a block. */
    private static final long MAX_REGION_BYTES = 64 << 20;

    private final Fabric fabric;
    private final long heapAddress;
    private final RegionTable own = new RegionTable();
    private final List<RegionTable> byPeer;

    HeapRegistrations(Fabric fabric, long heapAddress, int pes) {
        this.fabric = fabric;
        this.heapAddress = heapAddress;
        this.byPeer = Stream.generate(RegionTable::new).limit(pes).toList();
    }

    @Override
    public @Nullable String grown(long from, long to) {
        List<RegisteredRegion> added = new ArrayList<>();
        try {
            for (long start = from; start < to; start += MAX_REGION_BYTES) {
                long end = Math.min(to, start + MAX_REGION_BYTES);
                added.add(new RegisteredRegion(start, end, fabric.register(heapAddress + start, end - start, true)));
            }
        } catch (Fault e) {
            added.forEach(region -> fabric.deregister(region.registration()));
            return e.getMessage();
        }
        added.forEach(own::add);
        return null;
    }

    @Override
    public void unusedFrom(long offset) {
        byPeer.forEach(table -> table.removeFrom(offset));
    }

    /** Pages that went while they were registered would stay pinned, and peers would go on using them. */
    @Override
    public long release(long from) {
        own.removeFrom(from).forEach(region -> fabric.deregister(region.registration()));
        RegisteredRegion shared = own.find(from);
        return shared == null ? from : shared.end();
    }

    /** A provider over sockets goes on copying for a transfer that has begun, even once its region is closed. */
    @Override
    public void runUndisturbed(Runnable truncation) {
        fabric.runBetweenCalls(truncation);
    }

    @Override
    public void describeRegion(long offset, long[] words) throws ProtocolException {
        RegisteredRegion region = own.find(offset);
        if (region == null) {
            throw new ProtocolException("a transfer names offset " + offset + ", outside the allocated heap");
        }
        words[0] = region.start();
        words[1] = region.end();
        words[2] = region.registration().key();
        words[3] = region.registration().remoteAddress();
    }

    static IllegalStateException freed() {
        return new IllegalStateException("a transfer names symmetric memory that has been freed");
    }

    RegisteredRegion ownRegion(long offset) {
        RegisteredRegion region = own.find(offset);
        if (region == null) {
            throw freed();
        }
        return region;
    }

    /** Asks the peer, unless the answer is known. */
    RegisteredRegion peerRegion(int pe, long offset, FrameEndpoint frames) {
        RegisteredRegion region = byPeer.get(pe).find(offset);
        if (region == null) {
            long[] words = frames.askForRegion(pe, offset);
            region = new RegisteredRegion(words[0], words[1], new Registration(0, 0, words[2], words[3]));
            byPeer.get(pe).add(region);
        }
        return region;
    }
}
