package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Running;
import org.jshmem.tests.harness.SmallDisk;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MishapTest {
    @TempDir
    Path folder;

    @Test
    void aFullDiskFailsTheSaveOnEveryPeAndLosesNothing() {
        Command job = Command.java("-Dshmem_pes=3", DiskFillerProgram.class.getName(), folder.toString())
                .env("LC_ALL", "C");
        assertThat(SmallDisk.at(folder, "4m", job).run().expectSuccess().outLines())
                .containsExactly("ok", "ok", "ok");
    }

    @Test
    void aDiskWithNoRoomForAnEmptyFileStillLetsLeftoversAndTheCheckpointGo() {
        Command job = Command.java("-Dshmem_pes=1", InodeFillerProgram.class.getName(), folder.toString())
                .env("LC_ALL", "C");
        assertThat(SmallDisk.at(folder, "4m,nr_inodes=20", job)
                        .run()
                        .expectSuccess()
                        .outLines())
                .containsExactly("ok");
    }

    @Tag("slow")
    @Test
    void aKillDuringASaveLosesNothing() {
        killAndRestart(3);
    }

    @Test
    @Tag("slow")
    void manyKillsDuringSavesLoseNothing() {
        killAndRestart(25);
    }

    private void killAndRestart(int kills) {
        Random random = new Random(kills);
        long acknowledged = 0;
        for (int run = 0; run <= kills; run++) {
            try (Running job = Command.java("-Dshmem_pes=3", SaverProgram.class.getName(), folder.toString())
                    .start()) {
                long restored = step(job.awaitLines("restored", 1).getFirst());
                assertThat(restored).isBetween(acknowledged, acknowledged + 1);
                job.awaitLines("saved", 2);
                Processes.pause(Duration.ofNanos(random.nextInt(30_000_000)));
                job.signal("KILL");
                job.await();
                acknowledged = step(job.awaitLines("saved", 2).getLast());
            }
            assertThat(folder.toFile().list())
                    .filteredOn(name -> name.startsWith("save-"))
                    .hasSizeBetween(1, 2);
        }
    }

    private static long step(String line) {
        return Long.parseLong(line.split(" ")[1]);
    }
}
