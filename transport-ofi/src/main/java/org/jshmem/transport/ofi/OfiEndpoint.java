package org.jshmem.transport.ofi;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jshmem.frames.ConfinedGets;
import org.jshmem.frames.FrameEndpoint;
import org.jshmem.spml.AtomicOp;
import org.jshmem.spml.Endpoint;

/**
 * Sends each operation as RDMA or as a frame, and keeps the order between those two ways. Frames keep their own order,
 * and RDMA has none. So a fence waits for the writes that are under way, and the first write after it waits for the
 * frames that came before it.
 */
final class OfiEndpoint implements Endpoint {
    /** A smaller put is better off as a frame, which is batched with others and which nobody waits for. */
    static final int MIN_WRITE_BYTES = 32 << 10;

    private final FrameEndpoint frames;
    private final RdmaTransfers transfers;
    private final ConfinedGets confinedGets = new ConfinedGets();

    // The owners of non-blocking transfers. A blocking one is owned by its thread.
    private final Object pendingPuts = new Object();
    private final Object pendingGets = new Object();

    private final AtomicLong fences = new AtomicLong();

    /** For each PE, how many fences have all their earlier frames behind them. */
    private final AtomicLongArray fencesPassed;

    OfiEndpoint(FrameEndpoint frames, RdmaTransfers transfers, int pes) {
        this.frames = frames;
        this.transfers = transfers;
        this.fencesPassed = new AtomicLongArray(pes);
    }

    @Override
    public void store(int pe, long offset, int width, long bits) {
        frames.store(pe, offset, width, bits);
    }

    @Override
    public long load(int pe, long offset, int width) {
        if (!frames.isSettled(pe)) {
            return frames.load(pe, offset, width);
        }
        long word = transfers.readWord(pe, offset & -Long.BYTES);
        int bitsAbove = (Long.BYTES - width - (int) (offset % Long.BYTES)) * Byte.SIZE;
        return (word << bitsAbove) >> ((Long.BYTES - width) * Byte.SIZE);
    }

    @Override
    public void put(int pe, long offset, Object local, long at, long bytes) {
        if (beginPut(Thread.currentThread(), pe, offset, local, at, bytes)) {
            transfers.await(Thread.currentThread(), pe);
        }
    }

    @Override
    public void putNbi(int pe, long offset, Object local, long at, long bytes) {
        if (beginPut(pendingPuts, pe, offset, local, at, bytes)) {
            transfers.leaveToAgent();
        }
    }

    /** After a write has completed its data is in place, so the signal cannot overtake it. */
    @Override
    public void putSignal(
            int pe, long offset, Object local, long at, long bytes, long signal, AtomicOp op, long value) {
        put(pe, offset, local, at, bytes);
        frames.update(pe, signal, Long.BYTES, op, value);
        frames.flush(pe);
    }

    @Override
    public void get(int pe, long offset, Object local, long at, long bytes) {
        if (ConfinedGets.isConfined(local)) {
            confinedGets.get(this, pe, offset, (MemorySegment) local, at, bytes);
        } else if (tryBeginRead(Thread.currentThread(), pe, offset, local, at, bytes)) {
            transfers.await(Thread.currentThread(), pe);
            if (local instanceof MemorySegment segment && !segment.scope().isAlive()) {
                transfers.destinations.throwIfStoreFailed();
            }
        } else {
            frames.get(pe, offset, local, at, bytes);
        }
    }

    @Override
    public void getNbi(int pe, long offset, Object local, long at, long bytes) {
        if (ConfinedGets.isConfined(local)) {
            get(pe, offset, local, at, bytes);
        } else if (tryBeginRead(pendingGets, pe, offset, local, at, bytes)) {
            transfers.leaveToAgent();
        } else {
            frames.getNbi(pe, offset, local, at, bytes);
        }
    }

    @Override
    public void update(int pe, long offset, int width, AtomicOp op, long operand) {
        frames.update(pe, offset, width, op, operand);
    }

    @Override
    public long fetch(int pe, long offset, int width, AtomicOp op, long operand, long expected) {
        return frames.fetch(pe, offset, width, op, operand, expected);
    }

    @Override
    public void fetchNbi(
            int pe, long offset, int width, AtomicOp op, long operand, long expected, Object local, long at) {
        frames.fetchNbi(pe, offset, width, op, operand, expected, local, at);
    }

    @Override
    public void getIndexedNbi(
            int pe, long offset, int width, long[] indices, int from, int count, Object local, long at) {
        frames.getIndexedNbi(pe, offset, width, indices, from, count, local, at);
    }

    @Override
    public void updateIndexed(
            int pe, long offset, int width, AtomicOp op, long[] indices, int from, int count, Object local, long at) {
        frames.updateIndexed(pe, offset, width, op, indices, from, count, local, at);
    }

    @Override
    public void flush(int pe) {
        frames.flush(pe);
    }

    @Override
    public void fence(int pe) {
        transfers.await(pendingPuts, pe);
        fences.incrementAndGet();
    }

    @Override
    public void fence() {
        fence(RdmaTransfers.ANY_PE);
    }

    @Override
    public void quiet(int pe) {
        awaitTransfers(pe);
        frames.quiet(pe);
        transfers.destinations.throwIfStoreFailed();
    }

    @Override
    public void quiet() {
        awaitTransfers(RdmaTransfers.ANY_PE);
        frames.quiet();
        transfers.destinations.throwIfStoreFailed();
    }

    @Override
    public void close() {
        frames.close();
    }

    private void awaitTransfers(int pe) {
        transfers.await(pendingPuts, pe);
        transfers.await(pendingGets, pe);
    }

    /** Returns whether it went as a write. */
    private boolean beginPut(Object owner, int pe, long offset, Object local, long at, long bytes) {
        if (bytes < MIN_WRITE_BYTES || !hasAlignedElements(local, offset)) {
            frames.put(pe, offset, local, at, bytes);
            return false;
        }
        long count = fences.get();
        if (fencesPassed.get(pe) < count) {
            settleFrames(pe);
            fencesPassed.set(pe, count);
        }
        transfers.begin(true, owner, pe, offset, local, at, bytes);
        return true;
    }

    /** A read must not overtake frames. A small get had better follow them as a frame than wait for their round trip. */
    private boolean tryBeginRead(Object owner, int pe, long offset, Object local, long at, long bytes) {
        if (!hasAlignedElements(local, offset)) {
            return false;
        }
        if (bytes >= MIN_WRITE_BYTES) {
            settleFrames(pe);
        } else if (!frames.isSettled(pe)) {
            return false;
        }
        transfers.begin(false, owner, pe, offset, local, at, bytes);
        return true;
    }

    private void settleFrames(int pe) {
        if (!frames.isSettled(pe)) {
            frames.quiet(pe);
        }
    }

    /** Otherwise the end of a region could cut an array's element in two. */
    private static boolean hasAlignedElements(Object local, long offset) {
        int width =
                switch (local) {
                    case long[] _, double[] _ -> Long.BYTES;
                    case int[] _, float[] _ -> Integer.BYTES;
                    case short[] _ -> Short.BYTES;
                    default -> 1;
                };
        return offset % width == 0;
    }
}
