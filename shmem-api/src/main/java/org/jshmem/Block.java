package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jshmem.collectives.ElementType;
import org.jshmem.mca.Fault;
import org.jshmem.memheap.Mapping;

/** One symmetric allocation, which an array shares with its slices and views. */
final class Block {
    final Pe pe;
    final ElementType type;
    final long offset;
    final long length;
    final long alignment;

    /** Plain, since every access reads it. The program itself must order its threads' accesses before free(). */
    boolean live = true;

    private final Map<Mapping, Mapping.Window> windows = new HashMap<>();
    private final Map<Mapping, MemorySegment> pins = new HashMap<>();
    private boolean pinned;

    Block(Pe pe, ElementType type, long offset, long length, long alignment) {
        this.pe = pe;
        this.type = type;
        this.offset = offset;
        this.length = length;
        this.alignment = alignment;
    }

    long bytes() {
        return length * type.bytes();
    }

    void checkLive() {
        if (!live) {
            pe.checkOpen();
            throw new IllegalStateException("this " + this + " has been freed");
        }
    }

    /** This block in one PE's heap, as a mapping of its own: so the segment throws once the block is freed. */
    synchronized MemorySegment window(int worldPe, Mapping heap) {
        checkLive();
        Mapping.Window window = windows.get(heap);
        if (window == null) {
            window = map(() -> heap.window(offset, bytes(), alignment));
            windows.put(heap, window);
            Aliases.add(window.segment(), worldPe, heap, offset);
        }
        return window.segment();
    }

    /** The same, but mapped for as long as anything refers to it. The block is then never reused. */
    synchronized MemorySegment pin(int worldPe, Mapping heap) {
        checkLive();
        MemorySegment pin = pins.get(heap);
        if (pin == null) {
            pin = map(() -> heap.pinned(offset, bytes()));
            pins.put(heap, pin);
            Aliases.add(pin, worldPe, heap, offset);
            pinned = true;
        }
        return pin;
    }

    /** Ends all access from this PE. */
    synchronized void retire() {
        live = false;
        closeWindows();
        windows.values().forEach(window -> Aliases.remove(window.segment()));
        windows.clear();
        pins.values().forEach(Aliases::remove);
        pins.clear();
    }

    /** Invalidates the segments that were handed out, and says whether something still addresses the memory. */
    synchronized boolean closeWindows() {
        windows.values().removeIf(this::close);
        return pinned;
    }

    private <T> T map(Supplier<T> mapping) {
        try {
            return mapping.get();
        } catch (Fault fault) {
            throw pe.translate(fault);
        }
    }

    private boolean close(Mapping.Window window) {
        try {
            window.arena().close();
        } catch (IllegalStateException _) {
            // A channel or a native call is using the segment.
            pinned = true;
            return false;
        }
        Aliases.remove(window.segment());
        return true;
    }

    @Override
    public String toString() {
        return "symmetric " + Checks.name(type) + "[" + length + "]";
    }
}
