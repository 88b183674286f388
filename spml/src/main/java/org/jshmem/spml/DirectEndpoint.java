package org.jshmem.spml;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reaches heaps that are mapped into this JVM. Every operation is done on return, but for the port's fences. */
public final class DirectEndpoint implements Endpoint {
    private final @Nullable MemorySegment[] heaps;

    /** Takes the heaps by world rank. */
    public DirectEndpoint(@Nullable MemorySegment[] heaps) {
        this.heaps = heaps;
    }

    @Override
    public void store(int pe, long offset, int width, long bits) {
        WordAccess.store(heap(pe), offset, width, bits);
    }

    @Override
    public long load(int pe, long offset, int width) {
        return WordAccess.load(heap(pe), offset, width);
    }

    @Override
    public void put(int pe, long offset, Object local, long at, long bytes) {
        LocalBuffers.read(local, at, heap(pe), offset, bytes);
    }

    @Override
    public void putSignal(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        put(pe, offset, local, at, bytes);
        WordAccess.update(heap(pe), signal, Long.BYTES, op, value);
    }

    @Override
    public void get(int pe, long offset, Object local, long at, long bytes) {
        LocalBuffers.write(heap(pe), offset, local, at, bytes);
        // A blocking get is complete before anything that follows it.
        VarHandle.acquireFence();
    }

    @Override
    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        get(pe, offset, local, at, bytes);
    }

    @Override
    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        WordAccess.update(heap(pe), offset, width, op, operand);
    }

    @Override
    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        return WordAccess.fetch(heap(pe), offset, width, op, operand, expected);
    }

    @Override
    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        LocalBuffers.store(local, at, width, fetch(pe, offset, width, op, operand, expected));
    }

    @Override
    public void flush(int pe) {}

    @Override
    public void quiet(int pe) {}

    @Override
    public void quiet() {}

    @Override
    public boolean isImmediate() {
        return true;
    }

    @Override
    public void close() {}

    private MemorySegment heap(int pe) {
        return Objects.requireNonNull(heaps[pe]);
    }
}
