package org.jshmem.benchmarks;

import static org.jshmem.benchmarks.LoopTimer.require;

import java.util.function.LongConsumer;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The twin of fabric.c: one loop for each way in which data crosses a network, and a check of all that it moved. */
@Command(
        name = "network",
        description = "Check and measure each kind of transfer between PE 0 and its peer.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench network --host node1,node2 -Dspml=ofi"})
final class NetworkCommand implements Runnable {
    private static final int WORDS = 1 << 17;
    private static final long BYTES = (long) WORDS * Long.BYTES;

    @Mixin
    private MeasurementOptions method = new MeasurementOptions();

    @Override
    public void run() {
        method.run(meter -> {
            measureGets(meter);
            measurePuts(meter);
        });
    }

    private static void measureGets(LoopTimer meter) {
        int peer = meter.peer();
        SymmetricLongArray source = numbered(meter.shmem());
        SymmetricLongArray dest = meter.shmem().mallocLong(WORDS);
        long[] array = new long[WORDS];
        measure(meter, "get8", 200_000, 0, n -> {
            for (long i = 0; i < n; i++) {
                require(source.get(i & 511, peer) == (i & 511) + 1, "get8");
            }
        });
        measure(meter, "get8-array", 200_000, 0, n -> {
            for (long i = 0; i < n; i++) {
                source.getInto(i & 511, array, 0, 1, peer);
                require(array[0] == (i & 511) + 1, "get8-array");
            }
        });
        measure(meter, "get1m", 10_000, BYTES, n -> {
            for (long i = 0; i < n; i++) {
                source.getInto(0, dest, 0, WORDS, peer);
            }
        });
        measure(meter, "get1m-array", 10_000, BYTES, n -> {
            for (long i = 0; i < n; i++) {
                source.getInto(0, array, peer);
            }
        });
        for (int i = 0; i < WORDS && meter.shmem().myPe() == 0; i++) {
            require(dest.getLocal(i) == i + 1 && array[i] == i + 1, "get1m");
        }
        dest.free();
        source.free();
    }

    private static void measurePuts(LoopTimer meter) {
        Shmem shmem = meter.shmem();
        int peer = meter.peer();
        SymmetricLongArray source = numbered(shmem);
        SymmetricLongArray dest = shmem.mallocLong(WORDS);
        long[] array = new long[WORDS];
        source.getInto(0, array, shmem.myPe());
        measure(meter, "put1m", 10_000, BYTES, n -> {
            for (long i = 0; i < n; i++) {
                dest.put(0, source, 0, WORDS, peer);
                shmem.quiet();
            }
        });
        checkAndClear(meter, dest, WORDS, "put1m");
        measure(meter, "put1m-array", 10_000, BYTES, n -> {
            for (long i = 0; i < n; i++) {
                dest.put(0, array, peer);
                shmem.quiet();
            }
        });
        checkAndClear(meter, dest, WORDS, "put1m-array");
        long count = measure(meter, "putrate", 10_000_000, 0, n -> {
            for (long i = 0; i < n; i++) {
                dest.put(i & (WORDS - 1), (i & (WORDS - 1)) + 1, peer);
            }
            shmem.quiet();
        });
        checkAndClear(meter, dest, Math.min(count, WORDS), "putrate");
    }

    /** Collective: an array whose element i is i + 1. */
    private static SymmetricLongArray numbered(Shmem shmem) {
        SymmetricLongArray array = shmem.mallocLong(WORDS);
        for (int i = 0; i < WORDS; i++) {
            array.setLocal(i, i + 1);
        }
        shmem.barrierAll();
        return array;
    }

    private static void checkAndClear(LoopTimer meter, SymmetricLongArray dest, long count, String what) {
        for (int i = 0; i < count && meter.shmem().myPe() == meter.peer(); i++) {
            require(dest.getLocal(i) == i + 1, what);
            dest.setLocal(i, 0);
        }
        meter.shmem().barrierAll();
    }

    /** Returns how many operations a round had. */
    private static long measure(LoopTimer meter, String name, long unscaled, long bytes, LongConsumer loop) {
        long count = Math.max(2, unscaled / meter.peerScale());
        meter.report(name, bytes, meter.measure(count, meter.shmem().myPe() == 0 ? loop : _ -> {}));
        return count;
    }
}
