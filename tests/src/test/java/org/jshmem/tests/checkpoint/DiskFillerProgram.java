package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;

/** For 3 PEs and a disk of 4 MiB, which holds one save of 3 MiB but not two. */
public final class DiskFillerProgram {
    private DiskFillerProgram() {}

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        Shmem.run(shmem -> {
            State state = State.of(shmem, folder, 1 << 17);
            state.save(1);
            long free = folder.toFile().getUsableSpace();
            assertThatThrownBy(() -> state.save(2))
                    .isExactlyInstanceOf(ShmemException.class)
                    .hasMessageContainingAll("Cannot save", "No space left", "room for a new save");
            state.expectHolds(2);
            assertThat(folder.toFile().getUsableSpace()).isEqualTo(free);
            state.expectRestored(1);
            State.of(shmem, folder, 1).save(3);
            System.out.println("ok");
        });
    }
}
