package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jshmem.ReduceOp;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.Team;
import org.jshmem.data.DistributedLongArray;
import org.jshmem.data.SharedFiles;

/** Writes files that exceed the disk or the Java heap, as its first argument says. */
public final class LargeFilesProgram {
    private static final String LINE = "x".repeat(999);

    private LargeFilesProgram() {}

    public static void main(String[] args) {
        Shmem.run(shmem -> {
            if (args[0].equals("full")) {
                fillTheDisk(shmem, Path.of(args[1], "file"));
            } else {
                exceedTheHeap(shmem, Path.of(args[1], "file"));
            }
            System.out.println("passed");
        });
    }

    private static void fillTheDisk(Shmem shmem, Path path) throws IOException {
        Team world = shmem.world();
        SharedFiles.write(world, path, List.of("earlier"));
        List<Runnable> writes = List.of(
                () -> DistributedLongArray.create(shmem, 150_000).writeNpy(path),
                () -> SharedFiles.write(world, path, Collections.nCopies(shmem.myPe() == 2 ? 2000 : 1, LINE)),
                // These parts fit, but their copies into the draft do not.
                () -> SharedFiles.write(world, path, Collections.nCopies(300, LINE)));
        for (Runnable write : writes) {
            assertThatThrownBy(write::run)
                    .isInstanceOf(ShmemException.class)
                    .hasMessageContaining("cannot write " + path + ": No space left on device");
            assertThat(Files.readAllLines(path)).containsExactly("earlier", "earlier", "earlier");
            assertThat(path.getParent().toFile().list()).containsExactly("file");
            world.barrier();
        }
        SharedFiles.write(world, path, Collections.nCopies(150, LINE));
    }

    private static void exceedTheHeap(Shmem shmem, Path path) {
        long length = 15_000_000;
        DistributedLongArray array = DistributedLongArray.create(shmem, length);
        array.fill(i -> i);
        array.writeNpy(path);
        array.free();
        assertThat(DistributedLongArray.readNpy(shmem, path).sum()).isEqualTo(length * (length - 1) / 2);
        SharedFiles.write(shmem.world(), path, Collections.nCopies(40_000, LINE));
        try (Stream<String> lines = SharedFiles.lines(shmem.world(), path)) {
            assertThat(shmem.world()
                            .reduce(ReduceOp.SUM, lines.filter(LINE::equals).count()))
                    .isEqualTo(120_000);
        }
    }
}
