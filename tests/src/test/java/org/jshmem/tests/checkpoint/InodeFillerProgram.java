package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Shmem;

/** For one PE and a disk that has room for few files. */
public final class InodeFillerProgram {
    private InodeFillerProgram() {}

    public static void main(String[] args) {
        Path disk = Path.of(args[0]);
        Path folder = disk.resolve("saved");
        Shmem.run(shmem -> {
            State state = State.of(shmem, folder, 1);
            state.save(1);
            fill(Files.createDirectory(folder.resolve("save-00000000000000ab")));
            state.save(2);
            state.expectRestored(2);
            fill(disk);
            state.checkpoint().delete();
            assertThat(folder).isEmptyDirectory();
            System.out.println("ok");
        });
    }

    /** With files that are named as a killed save would leave them. */
    private static void fill(Path folder) {
        try {
            for (int pe = 0; ; pe++) {
                Files.createFile(folder.resolve("pe-" + pe + ".data"));
            }
        } catch (IOException full) {
            assertThat(full).hasMessageContaining("No space left");
        }
    }
}
