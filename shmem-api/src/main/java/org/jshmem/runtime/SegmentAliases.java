package org.jshmem.runtime;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jshmem.memheap.HeapMapping;

/**
 * The segments and views that this JVM's PEs have handed out. Each maps a block a second time, at another address, so a
 * copy cannot see that it overlaps the heap. They are known by their scope, which slices and byte buffers inherit.
 */
final class SegmentAliases {
    /** Adding {@code shift} to an address in the alias gives an offset in the heap of that world PE. */
    private record Alias(int worldPe, HeapMapping heap, long shift) {}

    private static final Map<MemorySegment.Scope, Alias> BY_SCOPE = new ConcurrentHashMap<>();

    private SegmentAliases() {}

    static void add(MemorySegment alias, int worldPe, HeapMapping heap, long offset) {
        BY_SCOPE.put(alias.scope(), new Alias(worldPe, heap, offset - alias.address()));
    }

    static void remove(MemorySegment alias) {
        BY_SCOPE.remove(alias.scope());
    }

    /**
     * The segment to use as the local side of a transfer with a PE's elements from {@code i} on. If the two overlap, that
     * is the same bytes at the heap's own address, where a copy takes the right direction.
     */
    static MemorySegment resolve(ArrayRange array, long i, String argument, MemorySegment local, int pe) {
        Alias alias = local.isNative() ? BY_SCOPE.get(local.scope()) : null;
        if (alias == null || alias.worldPe() != array.port.worldPe(pe)) {
            return local;
        }
        long bytes = local.byteSize();
        long remote = array.offsetOf("i", i, bytes / array.width());
        long at = local.address() + alias.shift();
        if (at == remote || !Checks.overlap(remote, bytes, at, bytes)) {
            return local;
        }
        HeapMapping target = array.block
                .pe
                .spml
                .mapping(alias.worldPe())
                .orElseThrow(() -> new IllegalArgumentException(argument + " is a segment of pe " + pe
                        + " that overlaps the remote side, and that PE is reached over the network."
                        + " PEs that are threads must not share segments through a static or captured variable."));
        // The heaps differ if the segment is from another job.
        return target.equals(alias.heap()) ? target.memory().asSlice(at, bytes) : local;
    }
}
