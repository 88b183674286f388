package org.jshmem.spml.reordering;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Endpoint;
import org.jshmem.spml.LocalBuffers;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Waiter;
import org.jshmem.spml.reordering.DeliverySchedule.Lane;

/**
 * Takes every liberty that {@link Endpoint} gives. A put arrives in two halves, at different times. A non-blocking put
 * reads its source only as it arrives, and non-blocking results often reach their buffers only at the quiet. A flush
 * does nothing, and no context waits for another.
 */
final class ReorderingEndpoint implements Endpoint {
    private static final Thread OTHER_THREAD = Thread.ofPlatform().unstarted(() -> {});

    private final Endpoint heaps;
    private final DeliverySchedule schedule;
    private final Waiter waiter;
    private final List<Lane> lanes;

    /** {@code heaps} applies an operation at once. */
    ReorderingEndpoint(Endpoint heaps, DeliverySchedule schedule, PeEnvironment me) {
        this.heaps = heaps;
        this.schedule = schedule;
        this.waiter = me.waiter();
        this.lanes = Stream.generate(() -> schedule.new Lane()).limit(me.size()).toList();
    }

    @Override
    public void store(int pe, long offset, int width, long bits) {
        lanes.get(pe).send(() -> heaps.store(pe, offset, width, bits));
    }

    @Override
    public long load(int pe, long offset, int width) {
        catchUp(pe);
        return heaps.load(pe, offset, width);
    }

    @Override
    public void put(int pe, long offset, Object local, long at, long bytes) {
        putNbi(pe, offset, copyOf(local, at, bytes), 0, bytes);
    }

    @Override
    public void putNbi(int pe, long offset, Object local, long at, long bytes) {
        lanes.get(pe).send(halves(pe, offset, local, at, bytes), null);
    }

    @Override
    public void putSignal(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        putSignalNbi(pe, offset, copyOf(local, at, bytes), 0, bytes, signal, op, value);
    }

    @Override
    public void putSignalNbi(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        lanes.get(pe).send(halves(pe, offset, local, at, bytes), () -> heaps.update(pe, signal, Long.BYTES, op, value));
    }

    @Override
    public void get(int pe, long offset, Object local, long at, long bytes) {
        catchUp(pe);
        heaps.get(pe, offset, local, at, bytes);
    }

    @Override
    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        if (isConfined(local)) {
            get(pe, offset, local, at, bytes);
        } else {
            startGet(pe, () -> heaps.get(pe, offset, local, at, bytes));
        }
    }

    @Override
    public void getIndexedNbi(
            int pe, long offset, int width, long[] indices, int from, int count, Object local, long at) {
        long[] kept = Arrays.copyOfRange(indices, from, from + count);
        startGet(pe, () -> heaps.getIndexedNbi(pe, offset, width, kept, 0, count, local, at));
    }

    @Override
    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        lanes.get(pe).send(() -> heaps.update(pe, offset, width, op, operand));
    }

    @Override
    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        catchUp(pe);
        return heaps.fetch(pe, offset, width, op, operand, expected);
    }

    @Override
    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        Lane lane = lanes.get(pe);
        lane.send(() -> {
            long bits = heaps.fetch(pe, offset, width, op, operand, expected);
            lane.holdUntilQuiet(() -> LocalBuffers.store(local, at, width, bits));
        });
    }

    @Override
    public void flush(int pe) {}

    @Override
    public void fence(int pe) {
        lanes.get(pe).fence();
    }

    @Override
    public void fence() {
        lanes.forEach(Lane::fence);
    }

    @Override
    public void quiet(int pe) {
        lanes.get(pe).quiet();
    }

    @Override
    public void quiet() {
        lanes.forEach(Lane::quiet);
    }

    @Override
    public void close() {}

    private void catchUp(int pe) {
        waiter.checkJob();
        lanes.get(pe).catchUp();
    }

    private void startGet(int pe, Runnable get) {
        if (schedule.oneIn(2)) {
            lanes.get(pe).holdUntilQuiet(get);
        } else {
            lanes.get(pe).send(get);
        }
    }

    private List<Runnable> halves(int pe, long offset, Object local, long at, long bytes) {
        if (isConfined(local)) {
            return halves(pe, offset, copyOf(local, at, bytes), 0, bytes);
        }
        // A Java array can only be cut between elements.
        long half = bytes / 2 / Long.BYTES * Long.BYTES;
        Runnable front = () -> heaps.put(pe, offset, local, at, half);
        Runnable back = () -> heaps.put(pe, offset + half, local, at + half, bytes - half);
        return half == 0 ? List.of(back) : List.of(front, back);
    }

    private static MemorySegment copyOf(Object local, long at, long bytes) {
        MemorySegment copy = MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))]);
        LocalBuffers.read(local, at, copy, 0, bytes);
        return copy;
    }

    private static boolean isConfined(Object local) {
        return local instanceof MemorySegment segment && !segment.isAccessibleBy(OTHER_THREAD);
    }
}
