package org.jshmem.benchmarks;

import static org.jshmem.benchmarks.LoopTimer.require;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SymmetricArray;
import org.jshmem.SymmetricByteArray;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricFloatArray;
import org.jshmem.SymmetricIntArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.SymmetricShortArray;

/**
 * Uses the API as variously as a large program does. The JIT compiles the library's and the JDK's shared methods for
 * the types and branches that it has seen, so a benchmark that shows it only one of each flatters them.
 */
final class MixedUse {
    private static final int ROUNDS = 3000;
    private static final int LENGTH = 64;

    private final Shmem shmem;
    private final long mine;
    private final SymmetricByteArray bytes;
    private final SymmetricShortArray shorts;
    private final SymmetricIntArray ints;
    private final SymmetricLongArray longs;
    private final SymmetricFloatArray floats;
    private final SymmetricDoubleArray doubles;

    MixedUse(Shmem shmem) {
        this.shmem = shmem;
        // Each PE writes only its own stretch of the others' arrays, so it knows what it must read back.
        mine = (long) LENGTH * shmem.myPe();
        long length = (long) LENGTH * shmem.nPes();
        bytes = shmem.mallocByte(length);
        shorts = shmem.mallocShort(length);
        ints = shmem.mallocInt(length);
        longs = shmem.mallocLong(length);
        floats = shmem.mallocFloat(length);
        doubles = shmem.mallocDouble(length);
    }

    void run() {
        try (Arena confined = Arena.ofConfined();
                Arena shared = Arena.ofShared()) {
            List<MemorySegment> segments = List.of(
                    MemorySegment.ofArray(new long[LENGTH / Long.BYTES]),
                    MemorySegment.ofArray(new double[LENGTH / Double.BYTES]),
                    confined.allocate(LENGTH, Long.BYTES),
                    shared.allocate(LENGTH, Long.BYTES));
            for (int round = 0; round < ROUNDS; round++) {
                int pe = (shmem.myPe() + round) % shmem.nPes();
                useScalars((byte) round, pe);
                useArrays(pe);
                useSegment(segments.get(round % segments.size()), round, pe);
                if (round % 8 == 0) {
                    useCollectives();
                }
            }
        }
        List.of(bytes, shorts, ints, longs, floats, doubles).forEach(SymmetricArray::free);
    }

    private void useScalars(byte v, int pe) {
        bytes.put(mine, v, pe);
        shorts.put(mine, v, pe);
        ints.put(mine, v, pe);
        longs.put(mine, v, pe);
        floats.put(mine, v, pe);
        doubles.put(mine, v, pe);
        shmem.fence();
        ints.atomicAdd(mine, 1, pe);
        longs.atomicAdd(mine, 1, pe);
        doubles.atomicAdd(mine, 1, pe);
        shmem.quiet();
        require(bytes.get(mine, pe) == v && shorts.get(mine, pe) == v && floats.get(mine, pe) == v, "mixed puts");
        require(ints.atomicFetchAdd(mine, 1, pe) == v + 1 && doubles.get(mine, pe) == v + 1, "mixed atomics");
        require(longs.atomicFetchAdd(mine, 1, pe) == v + 1 && longs.get(mine, pe) == v + 2, "mixed atomics");
        ints.waitUntil(mine, Compare.GE, Integer.MIN_VALUE);
        longs.waitUntil(mine, Compare.NE, Long.MIN_VALUE);
    }

    private void useArrays(int pe) {
        bytes.put(mine, new byte[LENGTH], pe);
        shorts.put(mine, new short[LENGTH], pe);
        ints.put(mine, new int[LENGTH], pe);
        floats.put(mine, new float[LENGTH], pe);
        longs.put(mine, new long[LENGTH], pe);
        doubles.put(mine, new double[LENGTH], pe);
        shmem.quiet();
        bytes.getIntoNbi(mine, new byte[LENGTH], pe);
        ints.getIntoNbi(mine, new int[LENGTH], pe);
        longs.getIntoNbi(mine, new long[LENGTH], pe);
        doubles.getIntoNbi(mine, new double[LENGTH], pe);
        shmem.quiet();
    }

    private void useSegment(MemorySegment segment, long v, int pe) {
        segment.set(ValueLayout.JAVA_LONG, 0, v);
        longs.put(mine, segment, pe);
        shmem.quiet();
        segment.set(ValueLayout.JAVA_DOUBLE, 0, -1);
        longs.getInto(mine, segment, pe);
        require(segment.get(ValueLayout.JAVA_LONG, 0) == v, "mixed segments");
    }

    private void useCollectives() {
        shmem.barrierAll();
        shmem.world().reduce(ReduceOp.MAX, ints, ints, LENGTH);
        shmem.world().reduce(ReduceOp.SUM, floats, floats, 1);
        shmem.world().reduce(ReduceOp.XOR, longs, longs, LENGTH);
        shmem.world().broadcast(bytes, bytes, LENGTH, 0);
        shmem.barrierAll();
    }
}
