package org.jshmem.benchmarks;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Single operations from PE 0 to PE 1 of a job of threads. JMH's thread acts for PE 0, while PE 1 waits in a barrier. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class ScalarPath {
    @Param({"shm", "tcp"})
    public String spml;

    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private CompletableFuture<Void> job;
    private Shmem shmem;
    private SymmetricLongArray cell;
    private long value;

    @Setup
    public void start() {
        CompletableFuture<Void> ready = new CompletableFuture<>();
        job = CompletableFuture.runAsync(() -> Shmem.builder()
                .pes(2)
                .set("spml", spml)
                .run(pe -> {
                    SymmetricLongArray array = pe.mallocLong(1);
                    if (pe.myPe() == 0) {
                        shmem = pe;
                        cell = array;
                        ready.complete(null);
                        done.join();
                    }
                    pe.barrierAll();
                }));
        CompletableFuture.anyOf(ready, job).join();
    }

    @TearDown
    public void stop() {
        done.complete(null);
        job.join();
    }

    @Benchmark
    public void put() {
        cell.put(0, value++, 1);
    }

    @Benchmark
    public void putAndQuiet() {
        cell.put(0, value++, 1);
        shmem.quiet();
    }

    @Benchmark
    public long get() {
        return cell.get(0, 1);
    }

    @Benchmark
    public long fetchAdd() {
        return cell.atomicFetchAdd(0, 1, 1);
    }
}
