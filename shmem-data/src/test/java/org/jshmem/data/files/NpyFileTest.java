package org.jshmem.data.files;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.data.DistributedLongArray;
import org.jshmem.junit.ShmemTest;
import org.junit.jupiter.api.io.TempDir;

class NpyFileTest {
    /** The last two pass through the buffers in several pieces. */
    private static final long[][] SHAPES = {{0}, {1}, {3, 0}, {5, 7}, {2, 3, 5}, {3, 1, 2, 4}, {401, 703}, {2, 270_001}
    };

    @TempDir
    Path folder;

    @ShmemTest(
            pes = {1, 2, 3, 5, 7, 12},
            spml = "shm")
    void writesTheSameBytesAndReadsEitherOrderOnAnyPeCount(Shmem shmem) throws IOException {
        Team team = shmem.world();
        Path path = folder.resolve("a.npy");
        for (long[] shape : SHAPES) {
            BoxedArray array = BoxedArray.of(team, double.class, shape);
            int size = (int) (array.whole().byteSize() / Double.BYTES);
            if (size > 1000 && team.nPes() > 2) {
                continue;
            }
            for (int i = 0; i < size; i++) {
                array.whole().setAtIndex(JAVA_DOUBLE, i, array.owns(i) ? i + 1 : -1);
            }
            NpyFile.write(team, path, array, "", 0);
            ByteBuffer plain = ByteBuffer.allocate(size * Double.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            ByteBuffer fortran = ByteBuffer.allocate(size * Float.BYTES);
            for (int i = 0; i < size; i++) {
                plain.putDouble(i + 1);
                fortran.putFloat(fortranPosition(i, shape) * Float.BYTES, i + 1);
            }
            String tuple = NpyHeader.tuple(Arrays.stream(shape).boxed().toList());
            String header = "{'descr': '<f8', 'fortran_order': False, 'shape': " + tuple + ", }";
            assertThat(Files.mismatch(path, save(team, npy(1, "%-117s".formatted(header), plain.array()))))
                    .isEqualTo(-1);
            assertCountsUp(team, path, shape);
            header = "{\"shape\":" + tuple.replace(",", "L ,") + ",\t\"fortran_order\":True,\"descr\":\">f4\"}";
            assertCountsUp(team, save(team, npy(2, header + " ".repeat(70_000), fortran.array())), shape);
        }
    }

    @ShmemTest(pes = 3)
    void refusesWithWhatItFoundAndWhatItWanted(Shmem shmem) throws IOException {
        Team team = shmem.world();
        String header = "{'descr': '<f8', 'fortran_order': False, 'shape': (2, 3), }";
        byte[] data = new byte[48];
        Arrays.fill(data, (byte) 1);
        byte[] good = npy(3, header, data);
        assertRefused(team, npy(1, header.replace("2, 3", "3, 2"), data), "shape (3, 2), but (2, 3) is wanted");
        assertRefused(team, npy(1, header.replace("2, 3", "6,"), data), "shape (6,), but (2, 3)");
        assertRefused(team, npy(1, header.replace("2, 3", ""), new byte[8]), "shape (), but (2, 3)");
        assertRefused(team, npy(1, header.replace("f8", "i8"), data), "int64 ('<i8'), but float64");
        assertRefused(team, npy(1, header.replace("f8", "c8"), data), "\"<c8\", but float64");
        assertRefused(team, npy(1, header.replace("<f8", "|O"), data), "\"|O\", but float64");
        assertRefused(team, npy(3, header.replace("'<f8'", "[('x', '<f8')]"), data), "named fields");
        assertRefused(
                team,
                npy(1, header, new byte[47]),
                "cut short: it has 47 bytes of elements, but float64 in the shape (2, 3) takes 48");
        assertRefused(team, npy(1, header, new byte[49]), "too long");
        assertRefused(team, npy(1, header.replace("2, 3", "4294967296, 4294967296"), new byte[0]), "cut short");
        for (String shape :
                List.of("-2, -3", "2,,3", "2 3", "9".repeat(19), "1,".repeat(65), " ".repeat(60_000) + "x")) {
            assertRefused(team, npy(1, header.replace("2, 3", shape), data), "valid descr, fortran_order and shape");
        }
        assertRefused(team, npy(4, header, data), "version 4.0, but 1.0, 2.0 or 3.0");
        assertRefused(team, npy(2, header + " ".repeat(1 << 20), data), "the limit is 1048576");
        assertRefused(team, Arrays.copyOf(good, 7), "within its header");
        assertRefused(team, Arrays.copyOf(good, 30), "within its header");
        assertRefused(team, new byte[0], "it is empty");
        assertRefused(team, "1,2,3\n".getBytes(ISO_8859_1), "starts with \"1,2,3\\x0a\"");
        assertRefused(team, "PK\3\4".getBytes(ISO_8859_1), ".npz");
    }

    @ShmemTest(pes = 2, spml = "shm")
    void aColumnOrARowIsAVector(Shmem shmem) throws IOException {
        String header = "{'descr': '|i1', 'fortran_order': %s, 'shape': (%s)}";
        for (String order : List.of("True", "False")) {
            for (String shape : List.of("3, 1", "1, 3", "1, 3, 1")) {
                Path path = save(shmem.world(), npy(1, header.formatted(order, shape), new byte[] {5, 6, 7}));
                long[] found = new long[3];
                DistributedLongArray array = DistributedLongArray.readNpy(shmem, path);
                array.getInto(0, found, 0, array.length());
                assertThat(found).containsExactly(5, 6, 7);
            }
        }
        Path matrix = save(shmem.world(), npy(1, header.formatted("True", "2, 2"), new byte[4]));
        assertThatThrownBy(() -> DistributedLongArray.readNpy(shmem, matrix))
                .hasMessageContaining("the shape (2, 2), but one dimension, a column or a row is wanted");
    }

    @ShmemTest(pes = 5)
    void teamsWriteTheirOwnFilesAtOnce(Shmem shmem) {
        Team team = shmem.world().split(shmem.myPe() % 2, -shmem.myPe());
        Path path = folder.resolve(shmem.myPe() % 2 + ".npy");
        BoxedArray array = BoxedArray.of(team, double.class, 4, 5);
        LongStream.range(0, 20).forEach(i -> array.whole().setAtIndex(JAVA_DOUBLE, i, i + 1.0));
        NpyFile.write(team, path, array, "", 0);
        assertCountsUp(team, path, 4, 5);
    }

    private static void assertCountsUp(Team team, Path path, long... shape) {
        BoxedArray array = BoxedArray.of(team, double.class, shape);
        NpyFile.read(team, path, array, "", 0);
        double[] found = array.whole().toArray(JAVA_DOUBLE);
        double[] expected = new double[found.length];
        Arrays.setAll(expected, i -> array.owns(i) ? i + 1 : 0);
        assertThat(Arrays.mismatch(found, expected)).as(Arrays.toString(shape)).isEqualTo(-1);
    }

    private void assertRefused(Team team, byte[] file, String reason) throws IOException {
        Path path = save(team, file);
        BoxedArray array = BoxedArray.of(team, double.class, 2, 3);
        assertThatThrownBy(() -> NpyFile.read(team, path, array, "", 0))
                .isInstanceOf(ShmemException.class)
                .hasMessageContainingAll("cannot read " + path, reason);
        assertThat(array.whole().toArray(JAVA_DOUBLE)).containsOnly(0);
    }

    private Path save(Team team, byte[] file) throws IOException {
        Path path = folder.resolve("given.npy");
        team.barrier();
        if (team.myPe() == 0) {
            Files.write(path, file);
        }
        team.barrier();
        return path;
    }

    private static byte[] npy(int version, String header, byte[] elements) {
        ByteBuffer file = ByteBuffer.allocate((version == 1 ? 11 : 13) + header.length() + elements.length);
        file.order(ByteOrder.LITTLE_ENDIAN)
                .put("\u0093NUMPY".getBytes(ISO_8859_1))
                .putShort((short) version);
        if (version == 1) {
            file.putShort((short) (header.length() + 1));
        } else {
            file.putInt(header.length() + 1);
        }
        return file.put((header + "\n").getBytes(ISO_8859_1)).put(elements).array();
    }

    private static int fortranPosition(long position, long[] shape) {
        long transposed = 0;
        for (int axis = shape.length - 1; axis >= 0; position /= shape[axis--]) {
            transposed = transposed * shape[axis] + position % shape[axis];
        }
        return (int) transposed;
    }
}
