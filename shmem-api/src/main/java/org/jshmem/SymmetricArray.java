package org.jshmem;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.jshmem.collectives.CollectiveCall;
import org.jshmem.internal.HeapSpan;
import org.jshmem.memheap.HeapMapping;
import org.jshmem.runtime.ArrayRange;
import org.jshmem.runtime.Checks;
import org.jshmem.runtime.SymmetricBlock;
import org.jshmem.runtime.Transfers;
import org.jshmem.spml.Port;
import org.jspecify.annotations.Nullable;

/**
 * An array of which every PE has its own copy, at the same symmetric address. It starts zeroed and on a cache line.
 *
 * <p>In a remote access the array that is called names the remote side, and the PE comes last. Every method is
 * thread-safe. An index out of range throws IndexOutOfBoundsException, a PE out of range IllegalArgumentException, and
 * any use after {@link #free} or {@link Shmem#finish} IllegalStateException, each before any data moves. A null
 * buffer throws NullPointerException, even with a count of 0.
 *
 * <p>A segment that overlaps the remote side of its transfer is copied as by C's {@code memmove}. A symmetric array that
 * overlaps it in part is refused with IllegalArgumentException.
 */
public abstract sealed class SymmetricArray {
    /**
     * A symmetric array whose element type the compiler knows. Collectives take these, so that their source and
     * destination cannot differ in type.
     *
     * @param <E> the element type's wrapper class
     */
    public abstract static sealed class Of<E extends Number> extends SymmetricArray
            permits SymmetricByteArray,
                    SymmetricShortArray,
                    SymmetricIntArray,
                    SymmetricLongArray,
                    SymmetricFloatArray,
                    SymmetricDoubleArray {
        Of(SymmetricBlock block, Port port, long offset, long length, boolean whole, boolean unsigned) {
            super(block, port, offset, length, whole, unsigned);
        }
    }

    /** The JDK's limit for a ByteBuffer over a segment. */
    private static final long MAX_BUFFER_BYTES = Integer.MAX_VALUE - 8;

    static {
        HeapSpan.findWith(array -> array.range);
    }

    final ArrayRange range;

    // Copied here from the block and the PE, to keep the fast path's chains of loads short.
    final SymmetricBlock block;
    final Port port;
    final @Nullable MemorySegment[] heaps;
    final MemorySegment memory;
    final long offset;
    final long length;
    final boolean whole;
    final boolean unsigned;

    private SymmetricArray(SymmetricBlock block, Port port, long offset, long length, boolean whole, boolean unsigned) {
        this.range = new ArrayRange(block, port, offset, length, unsigned);
        this.block = block;
        this.port = port;
        this.heaps = port.directTable();
        this.memory = block.pe.memory;
        this.offset = offset;
        this.length = length;
        this.whole = whole;
        this.unsigned = unsigned;
    }

    /** {@return the number of elements on each PE} */
    public final long length() {
        return length;
    }

    /**
     * Releases the array on all PEs ({@code shmem_free}). Collective: it completes every context's operations, and
     * waits for all PEs. This PE's other threads must be done with the array.
     *
     * @throws IllegalStateException if this is a slice, or has been freed
     */
    public final void free() {
        requireWhole("freed");
        block.allocator.free(block, CollectiveCall.FREE);
    }

    /**
     * {@return this PE's elements, in native byte order, for fast plain loops} It is valid until {@link #free}.
     *
     * @throws ShmemException if the process is near the system's limit of memory mappings: an array's segments take one
     *     for each PE that they show, which its slices share
     */
    public final MemorySegment localSegment() {
        return window(block.pe.job.rank(), block.pe.environment.heap().mapping());
    }

    /**
     * A PE's elements, for plain loads and stores ({@code shmem_ptr}). Monitoring does not see such accesses.
     *
     * @param pe the PE
     * @return a segment that is valid until {@link #free}, or nothing if that PE's memory is not shared with this one
     * @throws ShmemException as {@link #localSegment} does
     */
    public final Optional<MemorySegment> segment(int pe) {
        return mapping(pe).map(heap -> window(port.worldPe(pe), heap));
    }

    /**
     * Copies a whole segment into a PE's array ({@code shmem_putmem}). The source may be reused on return; delivery is
     * complete after a quiet.
     *
     * @param i the first remote element
     * @param source a whole number of elements
     * @param pe the target
     */
    public final void put(long i, MemorySegment source, int pe) {
        Transfers.put(range, i, Transfers.source(range, i, source, pe), 0, elements(source), pe);
    }

    /**
     * Starts a {@link #put(long, MemorySegment, int) put} ({@code shmem_putmem_nbi}). The source must stay unchanged
     * until a quiet.
     *
     * @param i the first remote element
     * @param source a whole number of elements
     * @param pe the target
     */
    public final void putNbi(long i, MemorySegment source, int pe) {
        Transfers.putNbi(range, i, Transfers.source(range, i, source, pe), 0, elements(source), pe);
    }

    /**
     * Copies a whole segment into a PE's array, and then updates a signal there atomically ({@code
     * shmem_putmem_signal}). Whoever sees the signal sees the data. The source may be reused on return; delivery is
     * complete after a quiet.
     *
     * @param i the first remote element
     * @param source a whole number of elements, which may be 0
     * @param signals the array that holds the signal
     * @param signalIndex the signal in it
     * @param value what to set or add
     * @param op whether to set or add
     * @param pe the target
     */
    public final void putSignal(
            long i,
            MemorySegment source,
            SymmetricLongArray signals,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        MemorySegment local = Transfers.source(range, i, source, pe);
        Transfers.putSignal(range, i, local, 0, elements(source), signal(signals, signalIndex, pe), value, op, pe);
    }

    /**
     * Starts a {@code putSignal} from a segment ({@code shmem_putmem_signal_nbi}). The source must stay unchanged until
     * a quiet, which completes the delivery.
     *
     * @param i the first remote element
     * @param source a whole number of elements, which may be 0
     * @param signals the array that holds the signal
     * @param signalIndex the signal in it
     * @param value what to set or add
     * @param op whether to set or add
     * @param pe the target
     */
    public final void putSignalNbi(
            long i,
            MemorySegment source,
            SymmetricLongArray signals,
            long signalIndex,
            long value,
            SignalOp op,
            int pe) {
        MemorySegment local = Transfers.source(range, i, source, pe);
        Transfers.putSignalNbi(range, i, local, 0, elements(source), signal(signals, signalIndex, pe), value, op, pe);
    }

    /**
     * Fills a whole segment from a PE's array ({@code shmem_getmem}). Complete on return.
     *
     * @param i the first remote element
     * @param dest room for a whole number of elements
     * @param pe the PE to read
     */
    public final void getInto(long i, MemorySegment dest, int pe) {
        Transfers.get(range, i, Transfers.dest(range, i, dest, pe), 0, elements(dest), pe);
    }

    /**
     * Starts a {@link #getInto(long, MemorySegment, int) get} ({@code shmem_getmem_nbi}). Complete after a quiet.
     *
     * @param i the first remote element
     * @param dest room for a whole number of elements
     * @param pe the PE to read
     */
    public final void getIntoNbi(long i, MemorySegment dest, int pe) {
        Transfers.getNbi(range, i, Transfers.dest(range, i, dest, pe), 0, elements(dest), pe);
    }

    @Override
    public final String toString() {
        String what = whole ? block.toString() : "slice of " + length + " elements of a " + block;
        return unsigned ? what + ", read as unsigned" : what;
    }

    /** For org.jshmem.buffers: this PE's bytes, mapped while the result is reachable. Their place is not reused until then. */
    final ByteBuffer pinnedBuffer() {
        return pin(block.pe.job.rank(), block.pe.environment.heap().mapping());
    }

    /** The same for a PE that shares memory with this one. */
    final ByteBuffer pinnedBuffer(int pe) {
        block.checkLive();
        return pin(
                port.worldPe(pe),
                mapping(pe)
                        .orElseThrow(() -> new IllegalArgumentException("pe " + pe + " is reached over "
                                + block.pe.spml.transport(port.worldPe(pe))
                                + ", so its memory cannot be viewed. View a local array, and put or get that.")));
    }

    /** The checked offset of a signal. */
    final long signal(SymmetricLongArray signals, long index, int pe) {
        Checks.notNull("signals", signals).block.allocator.requireMember("signals", port.worldPe(pe));
        return signals.range.offsetFor(block.pe, "signals", index, 1);
    }

    final RuntimeException badIndex(long i) {
        block.checkLive();
        return new IndexOutOfBoundsException("index " + i + " is out of bounds for length " + length);
    }

    final SymmetricBlock reallocated(long newLength) {
        requireWhole("reallocated");
        return block.allocator.reallocate(block, newLength);
    }

    final Port portOf(Context context) {
        block.checkLive();
        Checks.notNull("context", context).port.checkOpen();
        if (!context.pe.equals(block.pe)) {
            throw new IllegalArgumentException("context belongs to another PE or job than this array");
        }
        if (!block.allocator.equals(block.pe.blocks)) {
            for (int pe = 0; pe < context.team().nPes(); pe++) {
                block.allocator.requireMember("context", context.port.worldPe(pe));
            }
        }
        return context.port;
    }

    private long elements(MemorySegment segment) {
        return segment.byteSize() / range.width();
    }

    private Optional<HeapMapping> mapping(int pe) {
        block.checkLive();
        return block.pe.spml.mapping(port.worldPe(pe));
    }

    private MemorySegment window(int worldPe, HeapMapping heap) {
        return ownPart(block.window(worldPe, heap));
    }

    private ByteBuffer pin(int worldPe, HeapMapping heap) {
        if (length * range.width() > MAX_BUFFER_BYTES) {
            throw new IllegalArgumentException("array has " + length * range.width()
                    + " bytes, and a view takes at most " + MAX_BUFFER_BYTES + ": view a slice");
        }
        return ownPart(block.pin(worldPe, heap)).asByteBuffer();
    }

    private MemorySegment ownPart(MemorySegment ofBlock) {
        return whole ? ofBlock : ofBlock.asSlice(offset - block.offset, length * range.width());
    }

    private void requireWhole(String verb) {
        block.checkLive();
        if (!whole) {
            throw new IllegalStateException("a slice cannot be " + verb + ": use the array that it was cut from");
        }
    }
}
