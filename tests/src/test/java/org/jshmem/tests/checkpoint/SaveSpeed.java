package org.jshmem.tests.checkpoint;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.SymmetricLongArray;

/** Times saves beside plain synced writes of the same bytes, in turn. Arguments: FOLDER [MIB_PER_PE [ROUNDS]]. */
public final class SaveSpeed {
    private static final long MIB = 1 << 20;

    private SaveSpeed() {}

    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of(args[0]));
        long bytes = MIB * (args.length > 1 ? Long.parseLong(args[1]) : 256);
        int rounds = args.length > 2 ? Integer.parseInt(args[2]) : 5;
        Shmem.run(shmem -> {
            SymmetricLongArray array = shmem.mallocLong(bytes / Long.BYTES);
            MemorySegment memory = array.localSegment();
            SplittableRandom random = new SplittableRandom(shmem.myPe());
            for (long i = 0; i < array.length(); i++) {
                memory.setAtIndex(JAVA_LONG, i, random.nextLong());
            }
            Checkpoint checkpoint =
                    shmem.checkpoint(folder.resolve("checkpoint")).add("array", array);
            // So that every timed save has one before it to remove.
            checkpoint.save(0);
            Path file = folder.resolve("plain-" + shmem.myPe());
            long[] plain = new long[rounds];
            long[] save = new long[rounds];
            for (int round = 0; round < rounds; round++) {
                plain[round] = micros(shmem, folder, _ -> write(memory, file));
                Files.delete(file);
                save[round] = micros(shmem, folder, _ -> checkpoint.save(1));
            }
            if (checkpoint.restore().orElse(0) != 1) {
                throw new IllegalStateException("the last save was not restored");
            }
            checkpoint.delete();
            if (shmem.myPe() == 0) {
                double ratio = report("plain write", plain) / report("save", save);
                System.out.printf("A save runs at %.0f%% of a plain write%n", 100 * ratio);
            }
        });
    }

    private static long micros(Shmem shmem, Path folder, Shmem.Program work) throws Exception {
        // Neither side may pay for the other's deletions.
        try (FileChannel entries = FileChannel.open(folder)) {
            entries.force(true);
        }
        shmem.barrierAll();
        long start = System.nanoTime();
        work.run(shmem);
        shmem.barrierAll();
        return (System.nanoTime() - start) / 1000;
    }

    private static void write(MemorySegment memory, Path file) throws IOException {
        try (FileChannel out = FileChannel.open(file, CREATE_NEW, WRITE)) {
            for (long at = 0; at < memory.byteSize(); at += MIB) {
                ByteBuffer chunk = memory.asSlice(at, MIB).asByteBuffer();
                while (chunk.hasRemaining()) {
                    out.write(chunk);
                }
            }
            out.force(true);
        }
    }

    /** Returns the median. */
    private static double report(String what, long[] micros) {
        double[] seconds =
                Arrays.stream(micros).sorted().mapToDouble(t -> t / 1e6).toArray();
        double median = seconds[seconds.length / 2];
        System.out.printf("%s: %.3f s (%.3f to %.3f)%n", what, median, seconds[0], seconds[seconds.length - 1]);
        return median;
    }
}
