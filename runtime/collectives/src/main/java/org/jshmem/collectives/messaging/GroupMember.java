package org.jshmem.collectives.messaging;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Optional;
import org.jshmem.memheap.HeapMapping;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Port;
import org.jshmem.spml.Spml;
import org.jshmem.spml.TrafficClass;
import org.jshmem.spml.WordAccess;
import org.jspecify.annotations.Nullable;

/** One PE's place in a group, and its way to the other members' blocks. */
public final class GroupMember {
    private final Spml spml;
    private final int[] worldPes;
    private final long[] blocks;
    private final @Nullable MemorySegment[] mapped;
    private final HostLayout hostLayout;
    private final GroupBlockLayout layout;
    private final Port port;
    private final MemorySegment heap;
    private final int rank;

    /** Keeps the arrays, which are by rank. {@code blocks} has the offset of each member's block in its heap. */
    public GroupMember(Spml spml, int[] worldPes, long[] blocks, HostLayout hostLayout, GroupBlockLayout layout) {
        this.spml = spml;
        this.worldPes = worldPes;
        this.blocks = blocks;
        this.hostLayout = hostLayout;
        this.layout = layout;
        this.heap = spml.environment().heap().memory();
        this.mapped = new MemorySegment[worldPes.length];
        for (int pe = 0; pe < worldPes.length; pe++) {
            Optional<HeapMapping> mapping = spml.mapping(worldPes[pe]);
            mapped[pe] = mapping.isPresent() ? mapping.get().memory() : null;
        }
        this.rank = rankOf(spml.environment().rank());
        this.port = spml.open(TrafficClass.INTERNAL, worldPes);
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return worldPes.length;
    }

    public int worldPe(int pe) {
        return worldPes[pe];
    }

    /** A world PE's rank in the group, or -1. */
    public int rankOf(int worldPe) {
        int pe = worldPes.length - 1;
        while (pe >= 0 && worldPes[pe] != worldPe) {
            pe--;
        }
        return pe;
    }

    public int[] worldPes() {
        return worldPes.clone();
    }

    public long block(int pe) {
        return blocks[pe];
    }

    /** A member's heap if it is mapped, even when traffic is monitored. */
    public @Nullable MemorySegment mapped(int pe) {
        return mapped[pe];
    }

    public MemorySegment heap() {
        return heap;
    }

    public Port port() {
        return port;
    }

    /** A new port to the members, for the messages of calls that wait only for neighbours. */
    public Port openHaloPort() {
        return spml.open(TrafficClass.HALO, worldPes);
    }

    /** False once the job has ended early, or this PE has left it. */
    public boolean isInJob() {
        return environment().job().ending() == null && heap.scope().isAlive();
    }

    public HostLayout hostLayout() {
        return hostLayout;
    }

    public PeEnvironment environment() {
        return spml.environment();
    }

    GroupBlockLayout layout() {
        return layout;
    }

    /** Reads a word of a member's heap. */
    public long load(int pe, long offset) {
        MemorySegment memory = mapped[pe];
        return memory == null ? port.load(pe, offset, Long.BYTES) : WordAccess.load(memory, offset, Long.BYTES);
    }

    /** Reads from a member's block into a Java array. */
    public void read(int pe, long part, Object array, long bytes) {
        MemorySegment memory = mapped[pe];
        if (memory == null) {
            port.get(pe, blocks[pe] + part, array, 0, bytes);
        } else {
            LocalBuffers.write(memory, blocks[pe] + part, array, 0, bytes);
            VarHandle.acquireFence();
        }
    }

    /** Writes a Java array into this PE's block. */
    public void publish(long part, Object array, long bytes) {
        LocalBuffers.read(array, 0, heap, blocks[rank] + part, bytes);
        VarHandle.releaseFence();
    }

    /** Gives the block back. No member may write to it again. */
    public void release() {
        port.close("this team has been destroyed");
        environment().heap().pool().free(blocks[rank]);
    }
}
