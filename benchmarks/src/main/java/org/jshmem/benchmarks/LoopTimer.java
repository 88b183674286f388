package org.jshmem.benchmarks;

import com.sun.management.ThreadMXBean;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jspecify.annotations.Nullable;

/** One PE's stopwatch. It times loops as yardstick.c does, and prints the figures on PE 0. */
public final class LoopTimer {
    /** The time of one operation, and the Java heap that it allocated on the PE that allocated most. */
    public record Measurement(double nanos, double allocatedBytes) {}

    private static final int NETWORK_SCALE = 100;
    private static final long WARMUP_SLICE_NANOS = 50_000_000;
    private static final int RESTFUL_SLICES = 4;

    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private final @Nullable CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    private final Shmem shmem;
    private final MeasurementOptions method;
    private final boolean peerIsRemote;
    private final boolean anyIsRemote;
    private boolean headed;

    LoopTimer(Shmem shmem, MeasurementOptions method) {
        this.shmem = shmem;
        this.method = method;
        peerIsRemote = anyPe(shmem.myPe() == 0 && !shmem.sharesMemoryWith(method.peer));
        anyIsRemote = anyPe(!shmem.sharesMemoryWith(0));
    }

    /** Fails the job if a result is wrong. */
    public static void require(boolean right, String what) {
        if (!right) {
            throw new IllegalStateException("wrong result: " + what);
        }
    }

    public Shmem shmem() {
        return shmem;
    }

    /** The PE that PE 0 talks to. */
    public int peer() {
        return method.peer;
    }

    /** What divides the operation counts of a loop between PE 0 and its peer. */
    public int peerScale() {
        return scale(peerIsRemote);
    }

    /** A whole program's count, which only {@code --scale} divides. */
    public int scaled(int count) {
        return Math.max(10, count / Math.max(1, method.scale));
    }

    /** What divides the operation counts of a loop in which all PEs take part. */
    int jobScale() {
        return scale(anyIsRemote);
    }

    /** Warms a loop up, times rounds of n operations, each between two barriers, and returns the medians. Collective. */
    public Measurement measure(long n, LongConsumer loop) {
        int untimed = 1;
        if (method.coldRounds == null) {
            warmUp(n, loop);
        } else {
            untimed = method.coldRounds;
        }
        double[] nanos = new double[method.rounds];
        double[] bytes = new double[method.rounds];
        for (int round = -untimed; round < method.rounds; round++) {
            long allocated = threads.getCurrentThreadAllocatedBytes();
            shmem.barrierAll();
            long start = System.nanoTime();
            loop.accept(n);
            shmem.barrierAll();
            if (round >= 0) {
                nanos[round] = (System.nanoTime() - start) / (double) n;
                bytes[round] = (threads.getCurrentThreadAllocatedBytes() - allocated) / (double) n;
            }
        }
        return new Measurement(median(nanos), shmem.world().reduce(ReduceOp.MAX, median(bytes)));
    }

    /** Prints one row. A table shows the bandwidth too, unless the bytes of one operation are given as 0. */
    public void report(String name, long bytes, Measurement figure) {
        if (shmem.myPe() != 0) {
            return;
        }
        if (method.format == MeasurementOptions.OutputFormat.TSV) {
            print("%s\t%.1f\tns/op", name, figure.nanos());
            return;
        }
        if (!headed) {
            headed = true;
            print(
                    "%d PEs, PE 0 to PE %d over %s, median of %d rounds",
                    shmem.nPes(), peer(), shmem.transport(peer()), method.rounds);
            print("%-16s %14s %10s %20s", "workload", "ns/op", "GB/s", "bytes allocated/op");
        }
        String bandwidth = bytes == 0 ? "" : String.format(Locale.ROOT, "%.2f", (double) bytes / figure.nanos());
        print("%-16s %14.1f %10s %20.2f", name, figure.nanos(), bandwidth, figure.allocatedBytes());
    }

    /** Calls the loop often and briefly, so that it is compiled as a whole, until no PE's JIT has worked for a while. */
    private void warmUp(long n, LongConsumer loop) {
        long begin = System.nanoTime();
        long compiled = -1;
        int restful = 0;
        while (anyPe(restful < RESTFUL_SLICES && (System.nanoTime() - begin) / 1_000_000 < method.warmupMillis)) {
            // Only a loop of full length fills buffers, and so takes every branch that the timed ones will.
            loop.accept(n);
            long slice = System.nanoTime();
            do {
                loop.accept(Math.max(2, n / 50));
                shmem.barrierAll();
            } while (anyPe(System.nanoTime() - slice < WARMUP_SLICE_NANOS));
            long now = jit == null ? 0 : jit.getTotalCompilationTime();
            restful = now == compiled ? restful + 1 : 0;
            compiled = now;
        }
    }

    private boolean anyPe(boolean condition) {
        return shmem.world().reduce(ReduceOp.MAX, condition ? 1L : 0L) != 0;
    }

    private int scale(boolean remote) {
        if (method.scale > 0) {
            return method.scale;
        }
        return remote ? NETWORK_SCALE : 1;
    }

    private static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void print(String format, Object... values) {
        IO.println(String.format(Locale.ROOT, format, values));
    }
}
