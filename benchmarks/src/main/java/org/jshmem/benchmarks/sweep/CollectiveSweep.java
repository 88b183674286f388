package org.jshmem.benchmarks.sweep;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.jshmem.Shmem;
import org.jshmem.benchmarks.Bench;
import org.jshmem.collectives.rules.Collective;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Times the default choice beside each forced algorithm. Forcing takes a setting, so each figure comes from a short job
 * of its own. The jobs take turns, which lets the machine's drift fall on all of them alike.
 */
@Command(
        name = "collective",
        description = "Measure collectives at each size, with the default algorithm and with each one forced.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench collective allreduce bcast -n 4 -Dspml=tcp"})
public final class CollectiveSweep implements Runnable {
    private static final int WARMUP_SHARE = 4;
    private static final long NAP_NANOS = 15_000_000;
    private static final int MAX_NAPS = 200;

    @Parameters(
            paramLabel = "COLLECTIVE",
            split = ",",
            description = "Any of allgather, allreduce, alltoall, barrier, bcast, gather, reduce, reduce_scatter, scan"
                    + " and scatter. All by default.")
    private List<Collective> collectives = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORM", description = "table (the default), or tsv: name, value, unit.")
    private Timings.Format format = Timings.Format.TABLE;

    @Option(
            names = "--max-bytes",
            paramLabel = "N",
            description = "Sizes are 8, 32, 128 and so on up to N bytes per PE and block (default: 2097152).")
    private long maxBytes = 1 << 21;

    @Option(names = "--rounds", paramLabel = "N", description = "Report the median of N rounds (default: 7).")
    private int rounds = 7;

    @Option(
            names = "--micros",
            paramLabel = "N",
            description = "Time each size for N microseconds a round (default: 5000).")
    private int micros = 5000;

    public CollectiveSweep() {}

    @Override
    public void run() {
        if (maxBytes < Double.BYTES || maxBytes > 1 << 30 || rounds < 1 || micros < 1) {
            Shmem.run(shmem -> Bench.refuse(
                    shmem, "--max-bytes must be from 8 to 1073741824, and --rounds and --micros at least 1."));
            return;
        }
        for (Collective collective : collectives.isEmpty() ? List.of(Collective.values()) : collectives) {
            long[] sizes = collective == Collective.BARRIER
                    ? new long[] {0}
                    : LongStream.iterate(Double.BYTES, size -> size <= maxBytes, size -> 4 * size)
                            .toArray();
            Timings timings = new Timings(collective.label(), sizes);
            List<String> names = new ArrayList<>(List.of(Timings.DEFAULT));
            names.addAll(collective.ours());
            for (int round = -1; round < rounds; round++) {
                for (String name : names) {
                    measure(collective, name, sizes, round < 0 ? new Timings("", sizes) : timings);
                }
                Collections.rotate(names, round < 0 ? 0 : 1);
            }
            timings.print(format);
        }
    }

    private void measure(Collective collective, String name, long[] sizes, Timings timings) {
        Shmem.Builder job = Shmem.builder();
        if (!name.equals(Timings.DEFAULT)) {
            job.set("coll_tuned_use_dynamic_rules", "true")
                    .set("coll_tuned_" + collective.label() + "_algorithm", name);
        }
        job.run(shmem -> {
            int neighbours = shmem.shared().nPes();
            // Neither is itself here: shared needs one host, and hierarchical several.
            if (name.equals(neighbours == shmem.nPes() ? Collective.HIERARCHICAL : Collective.SHARED)) {
                return;
            }
            Loop loop = new Loop(shmem, collective, sizes[sizes.length - 1]);
            // This connects, takes scratch space, touches pages, and shows the JIT any paths that are new to it.
            for (long size : sizes) {
                loop.nanosPerCall(size, micros * 1000L / WARMUP_SHARE);
            }
            awaitIdle();
            double[] nanos = new double[sizes.length];
            for (int i = 0; i < sizes.length; i++) {
                nanos[i] = loop.nanosPerCall(sizes[i], micros * 1000L);
            }
            if (shmem.myPe() == 0) {
                timings.add(shmem.nPes() + " PEs, " + neighbours + " of them on PE 0's memory", name, nanos);
            }
        });
    }

    /** Sleeps until this JVM's compilers are done. With a PE on every core, a compiler at work slows them many times. */
    private static void awaitIdle() {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long before = -1;
        for (int naps = 0; naps < MAX_NAPS && before != system.getProcessCpuTime(); naps++) {
            before = system.getProcessCpuTime();
            LockSupport.parkNanos(NAP_NANOS);
        }
    }
}
