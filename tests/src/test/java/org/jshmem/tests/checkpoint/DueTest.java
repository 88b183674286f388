package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.checkpoint.SaveSignal;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Processes;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DueTest {
    private static final Duration NEVER = Duration.ofSeconds(Long.MAX_VALUE);

    @TempDir
    Path folder;

    /** Waits until a save is asked for, and says whether one is due before and after making it. */
    static final class SavesWhenAskedProgram {
        private SavesWhenAskedProgram() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                Checkpoint checkpoint = shmem.checkpoint(Path.of(args[0]));
                IO.println("ready " + checkpoint.due(NEVER) + " "
                        + ProcessHandle.current().pid());
                while (!checkpoint.due(NEVER)) {
                    Thread.sleep(10);
                }
                boolean before = checkpoint.due(NEVER);
                checkpoint.save(1);
                IO.println("due " + before + " " + checkpoint.due(NEVER));
            });
        }
    }

    /** Names its checkpoint only once the signal has come. */
    static final class LateCheckpointProgram {
        private LateCheckpointProgram() {}

        public static void main(String[] args) {
            IO.println("starting " + ProcessHandle.current().pid());
            IO.readln();
            Shmem.run(shmem -> {
                IO.println("joined");
                while (SaveSignal.count() == 0) {
                    Thread.sleep(10);
                }
                Checkpoint checkpoint = shmem.checkpoint(Path.of(args[0]));
                boolean before = checkpoint.due(NEVER);
                checkpoint.save(1);
                IO.println("due " + before + " "
                        + shmem.checkpoint(Path.of(args[0])).due(NEVER));
            });
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEarlySigusr1EndsNoPeAndIsRememberedOnceItHasJoined(boolean launched) throws IOException {
        Command command = launched
                ? Command.jshmem("run", "-n", "1").program(LateCheckpointProgram.class, folder.toString())
                : Command.java(LateCheckpointProgram.class.getName(), folder.toString());
        try (Running job = command.start()) {
            long pe = Long.parseLong(job.awaitLines("starting", 1).getFirst().split(" ")[1]);
            if (launched) {
                Processes.signal("USR1", pe);
            }
            job.stdin().close();
            job.awaitLines("joined", 1);
            job.signal("USR1");
            assertThat(job.await().expectSuccess().outLines()).contains("due true false");
        }
    }

    @ShmemTest(pes = 3)
    void theTimeIsPeZerosAndStartsAgainAtASaveOrRestore(Shmem shmem) throws InterruptedException {
        Checkpoint checkpoint = shmem.checkpoint(folder);
        assertThat(checkpoint.due(Duration.ZERO)).isTrue();
        assertThat(checkpoint.due(NEVER)).isFalse();
        assertThatIllegalArgumentException().isThrownBy(() -> checkpoint.due(Duration.ofNanos(-1)));
        for (Runnable call : List.<Runnable>of(() -> checkpoint.save(1), checkpoint::restore)) {
            Thread.sleep(shmem.myPe() == 0 ? 200 : 0);
            assertThat(checkpoint.due(Duration.ofMillis(200))).isTrue();
            long start = System.nanoTime();
            call.run();
            boolean due = checkpoint.due(Duration.ofMillis(200));
            // Only a machine so slow that the time has passed again makes it due.
            long elapsed = shmem.world().broadcastLong(System.nanoTime() - start, 0);
            assertThat(due && elapsed < 200_000_000).isFalse();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"threads", "one process", "launcher"})
    void sigusr1AsksForOneSaveAndEndsNoPe(String target) {
        Command command = target.equals("threads")
                ? Command.java("-Dshmem_pes=2", SavesWhenAskedProgram.class.getName(), folder.toString())
                : Command.jshmem("run", "-n", "2", "--oversubscribe")
                        .program(SavesWhenAskedProgram.class, folder.toString());
        try (Running job = command.start()) {
            long pid = Long.parseLong(job.awaitLines("ready false", 2).getLast().split(" ")[2]);
            Processes.signal("USR1", target.equals("launcher") ? job.pid() : pid);
            // The launcher's signal may reach one PE only after the save that the other's asked for.
            assertThat(job.await().expectSuccess().outLines())
                    .filteredOn(line -> line.startsWith(target.equals("launcher") ? "due true" : "due true false"))
                    .hasSize(2);
        }
    }
}
