package org.jshmem.runtime;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.errors.Fault;
import org.jshmem.memheap.HeapMapping;

/** One symmetric allocation, which an array shares with its slices and views. */
public final class SymmetricBlock {
    public final PeRuntime pe;
    public final BlockAllocator allocator;
    public final ElementType type;
    public final long offset;
    public final long length;
    final long alignment;

    /** Plain, since every access reads it. The program itself must order its threads' accesses before free(). */
    public boolean live = true;

    /** What a write reads instead. While it is false, each write must call {@link #checkWritable}. */
    public boolean writable = true;

    private final Map<HeapMapping, HeapMapping.Window> windows = new HashMap<>();
    private final Map<HeapMapping, MemorySegment> pins = new HashMap<>();

    /** The scopes of the mappings that could not be closed. Each is unmapped or unusable once it is unreachable. */
    private final List<WeakReference<MemorySegment.Scope>> unclosed = new ArrayList<>();

    SymmetricBlock(PeRuntime pe, BlockAllocator allocator, ElementType type, long offset, long length, long alignment) {
        this.pe = pe;
        this.allocator = allocator;
        this.type = type;
        this.offset = offset;
        this.length = length;
        this.alignment = alignment;
    }

    long bytes() {
        return length * type.bytes();
    }

    public void checkLive() {
        if (!live) {
            pe.checkOpen();
            throw new IllegalStateException("this " + this + " has been freed");
        }
    }

    public void checkWritable() {
        if (!writable) {
            checkLive();
            pe.waiter.journaledThreads().checkMay("put or update");
        }
    }

    synchronized void updateWriteGuard() {
        writable = live && !pe.waiter.journaledThreads().any();
    }

    /** This block in one PE's heap, as a mapping of its own: so the segment throws once the block is freed. */
    public synchronized MemorySegment window(int worldPe, HeapMapping heap) {
        checkLive();
        HeapMapping.Window window = windows.get(heap);
        if (window == null) {
            window = map(() -> heap.window(offset, bytes(), alignment));
            windows.put(heap, window);
            SegmentAliases.add(window.segment(), worldPe, heap, offset);
        }
        return window.segment();
    }

    /** The same, but mapped for as long as anything refers to it. The block's place is not reused until then. */
    public synchronized MemorySegment pin(int worldPe, HeapMapping heap) {
        checkLive();
        MemorySegment pin = pins.get(heap);
        if (pin == null) {
            pin = map(() -> heap.pinned(offset, bytes()));
            pins.put(heap, pin);
            SegmentAliases.add(pin, worldPe, heap, offset);
            unclosed.add(new WeakReference<>(pin.scope()));
        }
        return pin;
    }

    /** Ends all access from this PE. */
    synchronized void retire() {
        live = false;
        writable = false;
        closeWindows();
        windows.values().forEach(window -> SegmentAliases.remove(window.segment()));
        windows.clear();
        pins.values().forEach(SegmentAliases::remove);
        pins.clear();
    }

    /** Invalidates the segments that were handed out. */
    synchronized void closeWindows() {
        windows.values().removeIf(this::close);
    }

    /** Whether a view, or a segment that could not be closed, may still be used on this PE. */
    synchronized boolean isAddressed() {
        return unclosed.stream().anyMatch(scope -> !scope.refersTo(null));
    }

    private <T> T map(Supplier<T> mapping) {
        try {
            return mapping.get();
        } catch (Fault fault) {
            throw pe.translate(fault);
        }
    }

    private boolean close(HeapMapping.Window window) {
        try {
            window.arena().close();
        } catch (IllegalStateException _) {
            // A channel or a native call is using the segment.
            unclosed.add(new WeakReference<>(window.segment().scope()));
            return false;
        }
        SegmentAliases.remove(window.segment());
        return true;
    }

    @Override
    public String toString() {
        return "symmetric " + Checks.name(type) + "[" + length + "]";
    }
}
