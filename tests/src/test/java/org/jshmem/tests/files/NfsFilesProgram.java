package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jshmem.Shmem;
import org.jshmem.data.DistributedDoubleArray;
import org.jshmem.data.DoubleGrid;
import org.jshmem.data.SharedFiles;

/** NumPy and text files that two NFS clients write and read together. */
final class NfsFilesProgram {
    private static final int ROUNDS = 5;

    private NfsFilesProgram() {}

    public static void main(String[] mounts) {
        Shmem.run(shmem -> {
            DistributedDoubleArray array = DistributedDoubleArray.create(shmem, 10_000);
            array.fill(i -> Math.PI + i);
            DistributedDoubleArray withinOnePage = DistributedDoubleArray.create(shmem, 10);
            withinOnePage.fill(i -> Math.PI + i);
            DoubleGrid grid = DoubleGrid.builder(shmem, 30, 300).build();
            grid.fill((i, j) -> Math.PI + i + j);
            List<String> lines = IntStream.range(0, 1000)
                    .mapToObj(i -> "PE " + shmem.myPe() + " line " + i)
                    .toList();
            for (String mount : mounts) {
                Path folder = Path.of(
                        mount, "" + shmem.myPe(), "files-" + Path.of(mount).getFileName());
                readWhatAnotherHostHasJustMade(shmem, folder);
                expectLocalBytes(folder, "array", array::writeNpy);
                expectLocalBytes(folder, "small", withinOnePage::writeNpy);
                expectLocalBytes(folder, "grid", grid::writeNpy);
                expectLocalBytes(folder, "text", path -> SharedFiles.write(shmem.world(), path, lines));
                assertThat(DistributedDoubleArray.readNpy(shmem, folder.resolve("array0"))
                                .sum())
                        .isEqualTo(array.sum());
            }
        });
    }

    /** Each host has first learnt that the names are absent, and then what the earlier file holds. */
    private static void readWhatAnotherHostHasJustMade(Shmem shmem, Path folder) throws IOException {
        Path path = folder.resolve("input");
        assertThat(path).doesNotExist();
        for (String line : List.of("a", "b", "longer")) {
            shmem.barrierAll();
            if (shmem.myPe() == 0) {
                Path draft = Files.createDirectories(folder).resolve("draft");
                Files.move(Files.write(draft, List.of(line, line)), path, StandardCopyOption.ATOMIC_MOVE);
            }
            assertThat(SharedFiles.lines(shmem.world(), path)).containsExactly(line);
        }
    }

    /** The server, and each host at once, must see what the same call writes to a local disk. */
    private static void expectLocalBytes(Path folder, String name, Consumer<Path> write) throws IOException {
        Path local = Path.of("/tmp", name);
        write.accept(local);
        for (int round = 0; round < ROUNDS; round++) {
            Path path = folder.resolve(name + round % 3);
            assertThat(Files.exists(path)).isEqualTo(round >= 3);
            write.accept(path);
            Path onServer = Path.of("/srv").resolve(path.subpath(2, 4));
            assertThat(Files.mismatch(local, onServer)).as("%s", onServer).isEqualTo(-1);
            assertThat(Files.mismatch(local, path)).as("%s", path).isEqualTo(-1);
        }
    }
}
