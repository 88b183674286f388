package org.jshmem.benchmarks.checkpoint;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.data.DistributedDoubleArray;
import org.jshmem.data.DoubleGrid;

/**
 * Times saves beside plain synced writes of as many bytes, in turn. It then times restores of what the same PE count
 * saved, and of what other counts did. Arguments: FOLDER [MIB_PER_PE [ROUNDS [KIND]]]. Its PEs are two threads.
 */
public final class SaveSpeed {
    private static final long MIB = 1 << 20;
    private static final int PES = 2;

    private record SavedParticle(long id, double x, double y, double z) {}

    private final Path folder;
    private final long bytes;
    private final int rounds;
    private final String kind;

    private SaveSpeed(String[] args) throws IOException {
        folder = Files.createDirectories(Path.of(args[0]));
        bytes = PES * MIB * (args.length > 1 ? Long.parseLong(args[1]) : 256);
        rounds = args.length > 2 ? Integer.parseInt(args[2]) : 5;
        kind = args.length > 3 ? args[3] : "grid";
    }

    public static void main(String[] args) throws IOException {
        SaveSpeed speed = new SaveSpeed(args);
        Shmem.builder().pes(PES).run(speed::timeSaves);
        for (int saving : speed.kind.equals("symmetric") ? List.of(PES) : List.of(PES, 1, 5)) {
            Shmem.builder().pes(saving).run(shmem -> speed.checkpoint(shmem).save(1));
            Shmem.builder().pes(PES).run(shmem -> speed.timeRestores(shmem, saving));
        }
    }

    private Checkpoint checkpoint(Shmem shmem) {
        Checkpoint checkpoint = shmem.checkpoint(folder.resolve("checkpoint"));
        long doubles = bytes / Double.BYTES;
        int side = (int) Math.sqrt((double) doubles);
        int edge = (int) Math.cbrt((double) doubles);
        return switch (kind) {
            case "symmetric" -> checkpoint.add(kind, shmem.mallocDouble(doubles / PES));
            case "array" -> checkpoint.add(kind, DistributedDoubleArray.create(shmem, doubles));
            case "grid" ->
                checkpoint.add(kind, DoubleGrid.builder(shmem, side, side).build());
            case "cube" ->
                checkpoint.add(kind, DoubleGrid.builder(shmem, edge, edge, edge).build());
            case "list" -> {
                List<SavedParticle> bodies = new ArrayList<>();
                for (long id = shmem.myPe(); id < doubles / 4; id += shmem.nPes()) {
                    bodies.add(new SavedParticle(id, id / 3.0, id / 5.0, id / 7.0));
                }
                yield checkpoint.addList(kind, SavedParticle.class, bodies, body -> (int) (body.id() % shmem.nPes()));
            }
            default -> throw new IllegalArgumentException("KIND is symmetric, array, grid, cube or list, not " + kind);
        };
    }

    private void timeSaves(Shmem shmem) throws Exception {
        Checkpoint checkpoint = checkpoint(shmem);
        // So that every timed save has one before it to remove.
        checkpoint.save(0);
        MemorySegment memory = shmem.mallocByte(bytes / PES).localSegment();
        Path file = folder.resolve("plain-" + shmem.myPe());
        long[] plain = new long[rounds];
        long[] save = new long[rounds];
        for (int round = 0; round < rounds; round++) {
            plain[round] = micros(shmem, _ -> write(memory, file));
            Files.delete(file);
            save[round] = micros(shmem, _ -> checkpoint.save(1));
        }
        if (shmem.myPe() == 0) {
            double ratio = report("save", save) / report("plain write", plain);
            System.out.printf("A save takes %.2f times as long as a plain write%n", ratio);
        }
    }

    private void timeRestores(Shmem shmem, int saving) throws Exception {
        Checkpoint checkpoint = checkpoint(shmem);
        long[] restore = new long[rounds];
        for (int round = 0; round < rounds; round++) {
            restore[round] = micros(shmem, _ -> checkpoint.restore().orElseThrow());
        }
        checkpoint.delete();
        if (shmem.myPe() == 0) {
            report("restore on " + PES + " PEs of a save by " + saving, restore);
        }
    }

    private long micros(Shmem shmem, Shmem.Program work) throws Exception {
        // Neither side may pay for the other's deletions, which a save leaves to a helper thread.
        Thread.sleep(bytes / MIB * 2);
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
