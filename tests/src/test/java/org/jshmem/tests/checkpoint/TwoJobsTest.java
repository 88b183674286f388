package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Consumer;
import org.jshmem.Checkpoint;
import org.jshmem.Shmem;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A folder belongs to one job at a time. */
class TwoJobsTest {
    @TempDir
    Path folder;

    /** Restores, and stays until its stdin ends. */
    static final class LingeringProgram {
        private LingeringProgram() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                IO.println("restored " + shmem.checkpoint(Path.of(args[0])).restore());
                System.in.readAllBytes();
            });
        }
    }

    @Test
    void theSecondJobIsRefusedFromTheFirstOnesRestoreUntilItsEnd() throws IOException {
        Path state = folder.resolve("state");
        Path alias = Files.createSymbolicLink(folder.resolve("alias"), state);
        Shmem.run(first -> {
            assertThat(first.checkpoint(state).restore()).isEmpty();
            expectRefusal(state, Checkpoint::restore);
            first.checkpoint(alias).save(1);
            expectRefusal(alias, Checkpoint::restore);
            expectRefusal(state, second -> second.save(2));
            expectRefusal(state, Checkpoint::delete);
            first.checkpoint(state).save(3);
        });
        inNewJob(state, next -> assertThat(next.restore()).hasValue(3));
    }

    @Test
    void aFailureOrADeleteFreesTheFolder() {
        assertThatThrownBy(() -> inNewJob(folder, first -> {
                    first.save(1);
                    throw new ArithmeticException("crash");
                }))
                .hasMessageContaining("crash");
        Shmem.run(second -> {
            assertThat(second.checkpoint(folder).restore()).hasValue(1);
            second.checkpoint(folder).delete();
            inNewJob(folder, third -> third.save(2));
        });
    }

    /** So it is where locks do not reach other hosts. */
    @Test
    void aSaveThatCameInDespiteTheLockIsNeitherReplacedNorDeleted() {
        Path other = folder.resolve("other");
        inNewJob(other, checkpoint -> checkpoint.save(7));
        Shmem.run(shmem -> {
            Checkpoint checkpoint = shmem.checkpoint(folder);
            checkpoint.save(1);
            Path manifest = folder.resolve("jshmem.manifest");
            Files.copy(other.resolve("jshmem.manifest"), manifest, StandardCopyOption.REPLACE_EXISTING);
            assertThatThrownBy(() -> checkpoint.save(2)).hasMessageContaining("another job has saved there");
            assertThatThrownBy(checkpoint::delete).hasMessageContaining("another job has saved there");
            assertThat(manifest).content().contains("step 7");
        });
    }

    @Test
    @Tag("slow")
    void aRestartedJobPassesItsOwnEarlierAttemptButNoOtherJob() {
        try (Running first = attempt("1000000000000000-0").start()) {
            first.awaitLines("restored", 1);
            try (Running restarted = attempt("1000000000000000-1").start()) {
                restarted.awaitLines("restored", 1);
                assertThat(attempt("2000000000000000-1").run().expectFailure().err())
                        .contains("another job is using that folder");
            }
            attempt("2000000000000000-2").run().expectSuccess();
        }
    }

    private Command attempt(String id) {
        return Command.java(LingeringProgram.class.getName(), folder.toString()).env("JSHMEM_JOB_ATTEMPT", id);
    }

    private static void expectRefusal(Path folder, Consumer<Checkpoint> call) {
        inNewJob(
                folder,
                checkpoint -> assertThatThrownBy(() -> call.accept(checkpoint))
                        .hasMessageContaining("another job is using that folder"));
    }

    private static void inNewJob(Path folder, Consumer<Checkpoint> program) {
        Shmem.builder().pes(3).run(shmem -> program.accept(shmem.checkpoint(folder)));
    }
}
