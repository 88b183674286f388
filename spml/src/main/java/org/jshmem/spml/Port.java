package org.jshmem.spml;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One context's operations, with its team's PE numbers. Thread-safe. Each operation means what {@link Endpoint} says;
 * a hot path first tries {@link #direct}, and so skips the call.
 */
public final class Port {
    private final int[] worldPes;
    private final @Nullable MemorySegment[] heaps;
    private final @Nullable WordCounter counter;
    private final Endpoint[] routes;
    private final List<Endpoint> owned;

    /** The endpoints whose quiet does anything: none when all peers are mapped. */
    private final Endpoint[] queued;

    /** The endpoints whose fence does anything. */
    private final Endpoint[] unordered;

    /** Whether the port is closed or has such endpoints. One flag for both keeps the usual fence to one test. */
    private volatile boolean fenceHasWork;

    private volatile @Nullable String closedBecause;

    /** With a counter, the heaps are reached only through this class. */
    Port(
            int[] worldPes,
            @Nullable MemorySegment[] heaps,
            @Nullable WordCounter counter,
            Endpoint[] routes,
            List<Endpoint> owned) {
        this.worldPes = worldPes;
        this.heaps = heaps;
        this.counter = counter;
        this.routes = routes;
        this.owned = owned;
        this.queued = owned.stream().filter(e -> !e.isImmediate()).toArray(Endpoint[]::new);
        this.unordered = owned.stream().filter(e -> !e.keepsOrder()).toArray(Endpoint[]::new);
        this.fenceHasWork = unordered.length > 0;
    }

    /**
     * A port to some of this one's PEs, numbered in the order given. It shares this one's endpoints, so a quiet of
     * either completes both. It is never closed itself.
     */
    public Port subset(int[] pes) {
        int[] someWorldPes = new int[pes.length];
        @Nullable MemorySegment[] someHeaps = new MemorySegment[pes.length];
        Endpoint[] someRoutes = new Endpoint[pes.length];
        for (int i = 0; i < pes.length; i++) {
            someWorldPes[i] = worldPes[pes[i]];
            someHeaps[i] = heaps[pes[i]];
            someRoutes[i] = routes[pes[i]];
        }
        return new Port(someWorldPes, someHeaps, counter, someRoutes, owned);
    }

    public int worldPe(int pe) {
        check(pe);
        return worldPes[pe];
    }

    /**
     * The heap of a PE that plain loads and stores may reach. Null means "use the other methods": the PE is remote,
     * traffic is monitored, or they will throw because the PE is out of range or the port is closed.
     */
    public @Nullable MemorySegment direct(int pe) {
        return counter == null ? direct(heaps, pe) : null;
    }

    /** The live table behind {@link #direct(int)}, for callers that would save a load. They only read it. */
    public @Nullable MemorySegment[] directTable() {
        return counter == null ? heaps : new MemorySegment[0];
    }

    public static @Nullable MemorySegment direct(@Nullable MemorySegment[] table, int pe) {
        MemorySegment heap = pe >= 0 && pe < table.length ? table[pe] : null;
        return heap == null ? null : WordAccess.exact(heap);
    }

    public void store(int pe, long offset, int width, long bits) {
        MemorySegment heap = counted(WordCounter.STORE, pe, width);
        if (heap != null) {
            WordAccess.store(heap, offset, width, bits);
        } else {
            route(pe).store(worldPes[pe], offset, width, bits);
        }
    }

    public long load(int pe, long offset, int width) {
        MemorySegment heap = counted(WordCounter.LOAD, pe, width);
        return heap != null ? WordAccess.load(heap, offset, width) : route(pe).load(worldPes[pe], offset, width);
    }

    public void put(int pe, long offset, Object local, long at, long bytes) {
        route(pe).put(worldPes[pe], offset, local, at, bytes);
    }

    public void putNbi(int pe, long offset, Object local, long at, long bytes) {
        route(pe).putNbi(worldPes[pe], offset, local, at, bytes);
    }

    public void putSignalNbi(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        route(pe).putSignalNbi(worldPes[pe], offset, local, at, bytes, signal, op, value);
    }

    public void putSignal(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        route(pe).putSignal(worldPes[pe], offset, local, at, bytes, signal, op, value);
    }

    public void get(int pe, long offset, Object local, long at, long bytes) {
        route(pe).get(worldPes[pe], offset, local, at, bytes);
    }

    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        route(pe).getNbi(worldPes[pe], offset, local, at, bytes);
    }

    /** A get that also completes the earlier gets from that PE, in one round trip where the transport allows. */
    public void getAndCompleteEarlierGets(int pe, long offset, Object local, long at, long bytes) {
        if (route(pe).keepsOrder()) {
            get(pe, offset, local, at, bytes);
        } else {
            getNbi(pe, offset, local, at, bytes);
            quiet(pe);
        }
    }

    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        MemorySegment heap = counted(WordCounter.UPDATE, pe, width);
        if (heap != null) {
            WordAccess.update(heap, offset, width, op, operand);
        } else {
            route(pe).update(worldPes[pe], offset, width, op, operand);
        }
    }

    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        MemorySegment heap = counted(WordCounter.FETCH, pe, width);
        return heap != null
                ? WordAccess.fetch(heap, offset, width, op, operand, expected)
                : route(pe).fetch(worldPes[pe], offset, width, op, operand, expected);
    }

    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        route(pe).fetchNbi(worldPes[pe], offset, width, op, operand, expected, local, at);
    }

    /**
     * What {@link #direct} is under monitoring: counts one scalar, and returns the heap to apply it
     * to. Null means that nothing was counted.
     *
     * @param access one of {@link WordCounter}'s constants
     */
    private @Nullable MemorySegment counted(int access, int pe, int width) {
        if (counter == null || pe < 0 || pe >= heaps.length) {
            return null;
        }
        MemorySegment heap = heaps[pe];
        if (heap != null) {
            counter.count(access, worldPes[pe], width);
        }
        return heap;
    }

    public void getIndexedNbi(
            int pe, long offset, int width, long[] indices, int from, int count, Object local, long at) {
        route(pe).getIndexedNbi(worldPes[pe], offset, width, indices, from, count, local, at);
    }

    public void updateIndexed(
            int pe, long offset, int width, AtomicOp op, long[] indices, int from, int count, Object local, long at) {
        route(pe).updateIndexed(worldPes[pe], offset, width, op, indices, from, count, local, at);
    }

    public void flush(int pe) {
        route(pe).flush(worldPes[pe]);
    }

    /** Orders earlier puts, stores and atomics before later operations on the same PE. */
    public void fence() {
        VarHandle.releaseFence();
        if (fenceHasWork) {
            checkOpen();
            for (Endpoint endpoint : unordered) {
                endpoint.fence();
            }
        }
    }

    /** The same for one PE, so that a transport whose fence waits need not wait for the others. */
    public void fence(int pe) {
        VarHandle.releaseFence();
        if (fenceHasWork && !route(pe).keepsOrder()) {
            routes[pe].fence(worldPes[pe]);
        }
    }

    public void quiet() {
        checkOpen();
        for (Endpoint endpoint : queued) {
            endpoint.quiet();
        }
        // Completion means that later loads, too, come after the stores.
        VarHandle.fullFence();
    }

    public void quiet(int pe) {
        route(pe).quiet(worldPes[pe]);
        VarHandle.fullFence();
    }

    /** Throws unless the port is open and has such a PE. */
    public void check(int pe) {
        checkOpen();
        if (pe < 0 || pe >= worldPes.length) {
            throw new IllegalArgumentException(
                    "pe " + pe + " is out of range: the PEs are 0 to " + (worldPes.length - 1));
        }
    }

    public void checkOpen() {
        String reason = closedBecause;
        if (reason != null) {
            throw new IllegalStateException(reason);
        }
    }

    public boolean isOpen() {
        return closedBecause == null;
    }

    /** Makes later calls throw IllegalStateException with this message. It does not quiet. */
    public synchronized void close(String reason) {
        if (closedBecause == null) {
            closedBecause = reason;
            fenceHasWork = true;
            Arrays.fill(heaps, null);
            owned.forEach(Endpoint::close);
        }
    }

    private Endpoint route(int pe) {
        check(pe);
        return routes[pe];
    }
}
