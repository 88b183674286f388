package org.jshmem.tests.conformance;

import com.sun.management.ThreadMXBean;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jshmem.Compare;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.SignalOp;
import org.jshmem.SymmetricDoubleArray;
import org.jshmem.SymmetricLongArray;
import org.jshmem.Team;

/** For 2 PEs: prints the whole bytes that each operation allocates per call, on the worse PE, once it is warm. */
public final class GarbageProgram {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final int CALLS = 1000;
    private static final int MAX_BATCHES = 60;

    private GarbageProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> operations(shmem).forEach((name, operation) -> {
            long least = Long.MAX_VALUE;
            // Connecting, linking and compiling allocate now and then; an operation that allocates does so in every
            // batch.
            for (int batch = 0; batch < MAX_BATCHES && least > 0; batch++) {
                long before = THREADS.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < CALLS; i++) {
                    operation.run();
                }
                shmem.quiet();
                long bytes = THREADS.getCurrentThreadAllocatedBytes() - before;
                least = Math.min(least, shmem.world().reduce(ReduceOp.MAX, bytes) / CALLS);
            }
            if (shmem.myPe() == 0) {
                System.out.println(name + " " + least);
            }
        }));
    }

    private static Map<String, Runnable> operations(Shmem shmem) {
        int pe = Pes.next(shmem);
        Team world = shmem.world();
        SymmetricLongArray longs = shmem.mallocLong(64);
        SymmetricLongArray other = shmem.mallocLong(64);
        SymmetricLongArray through = longs.with(shmem.createContext());
        SymmetricLongArray signal = shmem.mallocLong(1);
        SymmetricDoubleArray doubles = shmem.mallocDouble(1);
        MemorySegment segment = longs.localSegment().asSlice(8, 64);
        long[] java = new long[16];
        long[] signals = {0};
        Object[] kept = {null};
        Map<String, Runnable> all = new LinkedHashMap<>();
        all.put("control", () -> kept[0] = new long[1]);
        all.put("put", () -> longs.put(0, 1, pe));
        all.put("get", () -> longs.get(0, pe));
        all.put("putAndQuiet", () -> {
            longs.put(0, 1, pe);
            shmem.quiet();
        });
        all.put("putThroughContext", () -> through.put(1, 1, pe));
        all.put("putArray", () -> longs.put(0, java, pe));
        all.put("putSymmetric", () -> longs.putNbi(0, other, 0, 64, pe));
        all.put("putSegment", () -> longs.put(0, segment, pe));
        all.put("getInto", () -> longs.getInto(0, java, pe));
        all.put("getIntoNbi", () -> longs.getIntoNbi(0, other, 0, 8, pe));
        all.put("iput", () -> longs.iput(0, 2, java, 0, 1, 4, pe));
        all.put("atomicAdd", () -> longs.atomicAdd(0, 1, pe));
        all.put("atomicFetchAdd", () -> doubles.atomicFetchAdd(0, 1, pe));
        all.put("atomicFetchAddNbi", () -> longs.atomicFetchAddNbi(0, 1, java, 0, pe));
        all.put("putSignalAndWait", () -> {
            longs.putSignal(0, java, 0, 4, signal, 0, 1, SignalOp.ADD, pe);
            signal.waitUntil(0, Compare.GE, ++signals[0]);
        });
        all.put("testAny", () -> other.testAny(Compare.EQ, -1));
        all.put("barrierAll", shmem::barrierAll);
        all.put("reduceValue", () -> world.reduce(ReduceOp.SUM, 1.5));
        all.put("reduce", () -> world.reduce(ReduceOp.SUM, other, longs, 8));
        all.put("broadcast", () -> world.broadcast(other, longs, 8, 0));
        return all;
    }
}
