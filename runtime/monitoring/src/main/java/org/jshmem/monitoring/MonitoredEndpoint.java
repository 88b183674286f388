package org.jshmem.monitoring;

import java.util.Arrays;
import java.util.List;
import org.jshmem.mca.text.ValueFormats;
import org.jshmem.monitoring.profile.OperationKind;
import org.jshmem.monitoring.trace.EventCategory;
import org.jshmem.monitoring.trace.TraceWriter;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Endpoint;
import org.jspecify.annotations.Nullable;

/** Counts, and perhaps traces, each operation that another endpoint has accepted. */
final class MonitoredEndpoint implements Endpoint {
    private static final int PUT = OperationKind.PUT.ordinal();
    private static final int PUT_SIGNAL = OperationKind.PUT_SIGNAL.ordinal();
    private static final int GET = OperationKind.GET.ordinal();
    private static final int GET_NBI = OperationKind.GET_NBI.ordinal();
    private static final int ATOMIC = OperationKind.ATOMIC.ordinal();
    private static final int FETCHING_ATOMIC = OperationKind.FETCHING_ATOMIC.ordinal();
    private static final int FETCHING_ATOMIC_NBI = OperationKind.FETCHING_ATOMIC_NBI.ordinal();
    private static final int INTERNAL = OperationKind.INTERNAL.ordinal();
    private static final List<String> NAMES =
            Arrays.stream(OperationKind.values()).map(ValueFormats::name).toList();

    private final Endpoint inner;
    private final TrafficRecorder recorder;
    private final boolean internal;
    private final @Nullable TraceWriter trace;

    MonitoredEndpoint(Endpoint inner, TrafficRecorder recorder, boolean internal, @Nullable TraceWriter trace) {
        this.inner = inner;
        this.recorder = recorder;
        this.internal = internal;
        this.trace = trace;
    }

    @Override
    public void store(int pe, long offset, int width, long bits) {
        long start = begin();
        inner.store(pe, offset, width, bits);
        end(start, PUT, pe, width);
    }

    @Override
    public long load(int pe, long offset, int width) {
        long start = begin();
        long bits = inner.load(pe, offset, width);
        end(start, GET, pe, width);
        return bits;
    }

    @Override
    public void put(int pe, long offset, Object local, long at, long bytes) {
        long start = begin();
        inner.put(pe, offset, local, at, bytes);
        end(start, PUT, pe, bytes);
    }

    @Override
    public void putNbi(int pe, long offset, Object local, long at, long bytes) {
        long start = begin();
        inner.putNbi(pe, offset, local, at, bytes);
        end(start, PUT, pe, bytes);
    }

    @Override
    public void putSignalNbi(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        long start = begin();
        inner.putSignalNbi(pe, offset, local, at, bytes, signal, op, value);
        end(start, PUT_SIGNAL, pe, bytes);
    }

    @Override
    public void putSignal(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        long start = begin();
        inner.putSignal(pe, offset, local, at, bytes, signal, op, value);
        end(start, PUT_SIGNAL, pe, bytes);
    }

    @Override
    public void get(int pe, long offset, Object local, long at, long bytes) {
        long start = begin();
        inner.get(pe, offset, local, at, bytes);
        end(start, GET, pe, bytes);
    }

    @Override
    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        long start = begin();
        inner.getNbi(pe, offset, local, at, bytes);
        end(start, GET_NBI, pe, bytes);
    }

    @Override
    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        long start = begin();
        inner.update(pe, offset, width, op, operand);
        end(start, ATOMIC, pe, width);
    }

    @Override
    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        long start = begin();
        long bits = inner.fetch(pe, offset, width, op, operand, expected);
        end(start, FETCHING_ATOMIC, pe, width);
        return bits;
    }

    @Override
    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        long start = begin();
        inner.fetchNbi(pe, offset, width, op, operand, expected, local, at);
        end(start, FETCHING_ATOMIC_NBI, pe, width);
    }

    @Override
    public void getIndexedNbi(
            int pe, long offset, int width, long[] indices, int from, int count, Object local, long at) {
        long start = begin();
        inner.getIndexedNbi(pe, offset, width, indices, from, count, local, at);
        end(start, GET_NBI, pe, (long) count * width);
    }

    @Override
    public void updateIndexed(
            int pe, long offset, int width, AtomicOp op, long[] indices, int from, int count, Object local, long at) {
        long start = begin();
        inner.updateIndexed(pe, offset, width, op, indices, from, count, local, at);
        end(start, ATOMIC, pe, (long) count * width);
    }

    @Override
    public void flush(int pe) {
        inner.flush(pe);
    }

    @Override
    public void fence(int pe) {
        inner.fence(pe);
    }

    @Override
    public void fence() {
        inner.fence();
    }

    @Override
    public void quiet(int pe) {
        inner.quiet(pe);
    }

    @Override
    public void quiet() {
        inner.quiet();
    }

    @Override
    public boolean isImmediate() {
        return inner.isImmediate();
    }

    @Override
    public boolean keepsOrder() {
        return inner.keepsOrder();
    }

    @Override
    public void close() {
        inner.close();
    }

    /** Reading the clock costs more than counting, so only a trace does it. */
    private long begin() {
        return trace == null ? 0 : System.nanoTime();
    }

    private void end(long start, int operation, int pe, long bytes) {
        PhaseCounters counters = recorder.counting();
        if (counters != null) {
            counters.count(internal ? INTERNAL : operation, pe, bytes);
            if (trace != null) {
                trace.append(
                        EventCategory.OPERATION, NAMES.get(operation), "", pe, bytes, start, System.nanoTime() - start);
            }
        }
    }
}
