package org.jshmem.benchmarks;

import java.util.Locale;
import java.util.function.Consumer;
import org.jshmem.Shmem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to measure and print, which the workloads and the size sweep share. */
final class MeasurementOptions {
    enum OutputFormat {
        TABLE,
        TSV;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final int MAX_ROUNDS = 10_000;

    @Option(names = "--format", paramLabel = "FORM", description = "table (the default), or tsv: name, value, unit.")
    OutputFormat format = OutputFormat.TABLE;

    @Option(
            names = "--mixed",
            description = "First use every array type, heap and native segments and every transport of the job,"
                    + " so that the JIT's profiles are as mixed as a large program's.")
    boolean mixed;

    @Option(names = "--peer", paramLabel = "PE", description = "The PE that PE 0 talks to (default: 1).")
    int peer = 1;

    @Option(names = "--rounds", paramLabel = "N", description = "Report the median of N rounds (default: 7).")
    int rounds = 7;

    @Option(
            names = "--scale",
            paramLabel = "N",
            description = "Divide the operations per round by N (default: 1 over shared memory, 100 over TCP).")
    int scale;

    @Option(
            names = "--warmup",
            paramLabel = "MS",
            description = "Warm each loop up until the JIT rests, for at most MS milliseconds (default: 2000).")
    int warmupMillis = 2000;

    @Option(
            names = "--cold",
            paramLabel = "N",
            description = "Do not wait for the JIT: time each loop after N untimed rounds, where yardstick.c has 1.")
    @Nullable
    Integer coldRounds;

    /** Runs a job in which every PE runs the measurement. */
    void run(Consumer<LoopTimer> measurement) {
        Shmem.run(shmem -> {
            check(shmem);
            if (mixed) {
                new MixedUse(shmem).run();
            }
            measurement.accept(new LoopTimer(shmem, this));
        });
    }

    private void check(Shmem shmem) {
        if (shmem.nPes() < 2) {
            Bench.refuse(shmem, "It takes two PEs to measure communication. Give -n 2 or more.");
        }
        checkRange(shmem, "--peer", peer, 1, shmem.nPes() - 1);
        checkRange(shmem, "--rounds", rounds, 1, MAX_ROUNDS);
        checkRange(shmem, "--scale", scale, 0, Integer.MAX_VALUE);
        checkRange(shmem, "--warmup", warmupMillis, 0, Integer.MAX_VALUE);
        if (coldRounds != null) {
            checkRange(shmem, "--cold", coldRounds, 0, MAX_ROUNDS);
        }
    }

    static void checkRange(Shmem shmem, String option, long value, long min, long max) {
        if (value < min || value > max) {
            Bench.refuse(shmem, option + " must be from " + min + " to " + max + ", not " + value + ".");
        }
    }
}
