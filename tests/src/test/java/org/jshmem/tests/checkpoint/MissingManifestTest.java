package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Saved data without a manifest is refused and kept, unless a save or a delete left it unfinished. */
class MissingManifestTest {
    @TempDir
    Path folder;

    /** Makes first saves and deletes, one after the other, until it is killed. */
    static final class SaveAndDeleteProgram {
        private SaveAndDeleteProgram() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                Checkpoint checkpoint = shmem.checkpoint(Path.of(args[0])).addReplicated("n", new long[1]);
                while (true) {
                    checkpoint.delete();
                    checkpoint.save(1);
                    IO.println("saved");
                }
            });
        }
    }

    @Test
    void aCopyIsRefusedUntilItsManifestArrives() throws IOException {
        Shmem.builder().pes(3).run(shmem -> State.of(shmem, folder, 4).save(1));
        Path late = Files.move(folder.resolve("jshmem.manifest"), folder.resolve("on its way"));
        String data = subfolder().toString();
        Shmem.builder().pes(3).run(shmem -> {
            State state = State.of(shmem, folder, 4);
            expectRefusal(state.checkpoint()::restore, data, "jshmem.manifest is missing");
            expectRefusal(() -> state.save(2), data, "jshmem.manifest is missing");
            if (shmem.myPe() == 0) {
                Files.move(late, folder.resolve("jshmem.manifest"));
            }
            state.expectRestored(1);
        });
    }

    @Test
    void aLinkToAPlaceThatIsNotThereIsRefused() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("scratch"), folder.resolve("unmounted"));
        Shmem.builder().pes(3).run(shmem -> {
            for (Path named : new Path[] {link, link.resolve("runs/state")}) {
                Checkpoint checkpoint = shmem.checkpoint(named);
                expectRefusal(checkpoint::restore, link + " is a link");
                expectRefusal(() -> checkpoint.save(1), link + " is a link");
                expectRefusal(checkpoint::delete, link + " is a link");
            }
        });
    }

    @Test
    void aDeleteThatStopsHalfwayLeavesNoCheckpoint() throws IOException {
        Shmem.builder().pes(3).run(shmem -> State.of(shmem, folder, 4).save(1));
        Path subfolder = subfolder();
        Path obstacle = Files.createDirectories(subfolder.resolve("pe-9.data/inside"));
        Shmem.run(shmem -> expectRefusal(shmem.checkpoint(folder)::delete, "pe-9.data"));
        Files.delete(obstacle);
        Shmem.run(shmem -> {
            assertThat(shmem.checkpoint(folder).restore()).isEmpty();
            shmem.checkpoint(folder).save(1);
        });
        assertThat(subfolder).doesNotExist();
    }

    @Test
    @Tag("slow")
    void aJobKilledInItsFirstSaveOrInADeleteRestartsUnaided() {
        Random random = new Random(1);
        for (int kill = 0; kill < 8; kill++) {
            try (Running job = Command.java("-Dshmem_pes=3", SaveAndDeleteProgram.class.getName(), folder.toString())
                    .start()) {
                job.awaitLines("saved", 6);
                Processes.pause(Duration.ofNanos(random.nextInt(20_000_000)));
                job.signal("KILL");
                job.await();
            }
            Shmem.run(shmem -> {
                Checkpoint checkpoint = shmem.checkpoint(folder).addReplicated("n", new long[1]);
                assertThat(checkpoint.restore().orElse(1)).isEqualTo(1);
                checkpoint.save(2);
            });
            assertThat(folder.toFile().list()).hasSize(3);
        }
    }

    private Path subfolder() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Files::isDirectory).findAny().orElseThrow();
        }
    }

    private static void expectRefusal(Runnable call, String... words) {
        assertThatThrownBy(call::run).isExactlyInstanceOf(ShmemException.class).hasMessageContainingAll(words);
    }
}
