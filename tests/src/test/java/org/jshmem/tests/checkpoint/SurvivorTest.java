package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.jshmem.Shmem;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An earlier attempt that is frozen at a random moment, as on a cut-off host, and wakes while the next one saves. */
class SurvivorTest {
    @TempDir
    Path folder;

    /** Prints its attempt, and fails. */
    static final class FailingAttemptProgram {
        private FailingAttemptProgram() {}

        public static void main(String[] args) {
            IO.println(System.getenv("JSHMEM_JOB_ATTEMPT"));
            System.exit(3);
        }
    }

    @Test
    void theLauncherNumbersItsAttempts() {
        List<String> attempts = Command.jshmem("run", "-n", "1", "--max-restarts", "1")
                .program(FailingAttemptProgram.class)
                .run()
                .outLines();
        assertThat(attempts.getFirst()).matches("\\p{XDigit}{16}-0");
        assertThat(attempts)
                .containsExactly(attempts.getFirst(), attempts.getFirst().replace("-0", "-1"));
    }

    @Test
    @Tag("slow")
    void aSurvivorNeitherBlocksNorDamagesItsSuccessor() {
        Running current = start(0);
        try {
            for (int attempt = 1; attempt <= 6; attempt++) {
                try (Running survivor = current) {
                    survivor.awaitLines("saved", 3);
                    survivor.signal("STOP");
                    current = start(attempt);
                    int saves = current.awaitLines("saved", 2).size();
                    survivor.signal("CONT");
                    assertThat(survivor.await().expectFailure().err()).contains("Cannot save");
                    current.awaitLines("saved", saves + 5);
                }
            }
        } finally {
            current.close();
        }
        Shmem.builder().pes(2).run(shmem -> {
            State state = State.of(shmem, folder, 20_000);
            state.expectHolds(state.checkpoint().restore().orElseThrow());
        });
    }

    private Running start(int attempt) {
        return Command.java("-Dshmem_pes=2", SaverProgram.class.getName(), folder.toString())
                .env("JSHMEM_JOB_ATTEMPT", "00000000000000aa-" + attempt)
                .start();
    }
}
