package org.jshmem.benchmarks.sweep;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jshmem.Shmem;
import org.jshmem.Team;
import org.jshmem.benchmarks.Bench;
import org.jshmem.collectives.rules.AlgorithmTrial;
import org.jshmem.collectives.rules.CollectiveKind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Times the default choice beside each forced algorithm. Each has a team of its own, and they take short turns, so that
 * the machine's drift falls on all alike. Where a team's words lie in memory matters too, so each round has new teams.
 */
@Command(
        name = "collective",
        description = "Measure collectives at each size, with the default algorithm and with each one forced.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench collective allreduce bcast -n 4 -Dspml=tcp"})
public final class CollectiveSweep implements Runnable {
    private static final int WARMUP_PASSES = 2;
    private static final int PASSES = 3;
    private static final long NAP_NANOS = 15_000_000;
    private static final int MAX_NAPS = 200;

    private record SweptAlgorithm(String name, Team team, long calls) {}

    @Parameters(
            paramLabel = "COLLECTIVE",
            split = ",",
            description = "Any of allgather, allreduce, alltoall, barrier, bcast, gather, reduce, reduce_scatter, scan"
                    + " and scatter. All by default.")
    private List<CollectiveKind> collectives = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORM", description = "table (the default), or tsv: name, value, unit.")
    private Timings.TimingsFormat format = Timings.TimingsFormat.TABLE;

    @Option(
            names = "--max-bytes",
            paramLabel = "N",
            description = "Sizes are 8, 32, 128 and so on up to N bytes per PE and block (default: 2097152).")
    private long maxBytes = 1 << 21;

    @Option(
            names = "--rounds",
            paramLabel = "N",
            description = "Measure in N rounds, each with three turns per size and algorithm (default: 15).")
    private int rounds = 15;

    @Option(names = "--micros", paramLabel = "N", description = "A turn lasts about N microseconds (default: 300).")
    private int micros = 300;

    public CollectiveSweep() {}

    @Override
    public void run() {
        Shmem.run(shmem -> {
            if (maxBytes < Double.BYTES || maxBytes > 1 << 30 || rounds < 1 || micros < 1) {
                Bench.refuse(shmem, "--max-bytes must be from 8 to 1073741824, and --rounds and --micros at least 1.");
            }
            for (CollectiveKind collective : collectives.isEmpty() ? List.of(CollectiveKind.values()) : collectives) {
                Timings timings = sweep(shmem, collective);
                if (shmem.myPe() == 0) {
                    String job = shmem.nPes() + " PEs, " + shmem.shared().nPes() + " of them on PE 0's memory";
                    timings.print(format, job);
                }
            }
        });
    }

    private Timings sweep(Shmem shmem, CollectiveKind collective) {
        long[] sizes = collective == CollectiveKind.BARRIER
                ? new long[] {0}
                : LongStream.iterate(Double.BYTES, size -> size <= maxBytes, size -> 4 * size)
                        .toArray();
        List<String> names = new ArrayList<>(List.of(Timings.DEFAULT));
        names.addAll(collective.implementedAlgorithms());
        // Neither is itself here: shared needs one host, and hierarchical several.
        names.remove(shmem.shared().nPes() == shmem.nPes() ? CollectiveKind.HIERARCHICAL : CollectiveKind.SHARED);
        Timings timings = new Timings(collective.label(), sizes, names);
        CollectiveLoop loop = new CollectiveLoop(shmem, collective, sizes[sizes.length - 1]);
        for (int pass = 0; pass < WARMUP_PASSES; pass++) {
            for (long size : sizes) {
                round(shmem, loop, names, size, (_, _) -> {});
            }
            awaitIdle();
        }
        Random sameOnAllPes = new Random(0);
        // One size at a time: after long calls, PEs that share a CPU sleep instead of yielding for a while.
        for (long size : sizes) {
            round(shmem, loop, names, size, (_, _) -> {});
            awaitIdle();
            for (int round = 0; round < rounds; round++) {
                Collections.shuffle(names, sameOnAllPes);
                round(shmem, loop, names, size, (name, nanos) -> timings.add(name, size, nanos));
            }
        }
        loop.free();
        return timings;
    }

    private void round(
            Shmem shmem, CollectiveLoop loop, List<String> names, long size, ObjDoubleConsumer<String> results) {
        List<SweptAlgorithm> entrants = new ArrayList<>();
        for (String name : names) {
            Team team = newTeam(shmem, loop.collective(), name);
            entrants.add(new SweptAlgorithm(name, team, loop.callsIn(team, size, micros * 1000L)));
        }
        for (int pass = 0; pass < PASSES; pass++) {
            for (SweptAlgorithm entrant : entrants) {
                results.accept(entrant.name, loop.nanosPerCall(entrant.team, size, entrant.calls));
            }
        }
        entrants.forEach(entrant -> entrant.team.destroy());
    }

    private static Team newTeam(Shmem shmem, CollectiveKind collective, String name) {
        Supplier<Team> all =
                () -> shmem.world().splitStrided(0, 1, shmem.nPes()).orElseThrow();
        return name.equals(Timings.DEFAULT) ? all.get() : new AlgorithmTrial(collective, name).on(all);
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
