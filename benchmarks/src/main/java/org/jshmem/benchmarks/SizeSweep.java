package org.jshmem.benchmarks;

import static org.jshmem.benchmarks.LoopTimer.require;

import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The twin of sizes.c: puts and gets between a Java array on PE 0 and its peer's symmetric memory, at each size. */
@Command(
        name = "sizes",
        description = "Measure put (with quiet) and get at each power of two from 8 bytes to 64 MiB.",
        sortOptions = false,
        footer = {"%nExample:", "  jshmem bench sizes -Dspml=tcp --max-bytes 65536"})
final class SizeSweep implements Runnable {
    private static final long BYTES_PER_ROUND = 1 << 27;
    private static final long MAX_COUNT = 100_000;

    @Option(names = "--max-bytes", paramLabel = "N", description = "Stop at this size (default: 67108864).")
    private long maxBytes = 1 << 26;

    @Mixin
    private MeasurementOptions method = new MeasurementOptions();

    @Override
    public void run() {
        method.run(meter -> {
            Shmem shmem = meter.shmem();
            MeasurementOptions.checkRange(shmem, "--max-bytes", maxBytes, Long.BYTES, 1 << 30);
            int peer = meter.peer();
            SymmetricLongArray remote = shmem.mallocLong(maxBytes / Long.BYTES);
            long[] local = new long[shmem.myPe() == 0 ? (int) remote.length() : 0];
            for (int size = 1; size <= remote.length(); size *= 2) {
                int words = size;
                measure(meter, "put", words, n -> {
                    local[0] = words;
                    local[words - 1] = words;
                    for (long i = 0; i < n; i++) {
                        remote.put(0, local, 0, words, peer);
                        shmem.quiet();
                    }
                });
                Arrays.fill(local, 0, Math.min(words, local.length), 0);
                measure(meter, "get", words, n -> {
                    for (long i = 0; i < n; i++) {
                        remote.getInto(0, local, 0, words, peer);
                    }
                    require(local[0] == words && local[words - 1] == words, "get after put");
                });
            }
        });
    }

    private static void measure(LoopTimer meter, String name, int words, LongConsumer loop) {
        long bytes = (long) words * Long.BYTES;
        long count = Math.max(1, Math.min(MAX_COUNT, BYTES_PER_ROUND / bytes) / meter.peerScale());
        LongConsumer part = meter.shmem().myPe() == 0 ? loop : _ -> {};
        meter.report(name + "/" + bytes, bytes, meter.measure(count, part));
    }
}
