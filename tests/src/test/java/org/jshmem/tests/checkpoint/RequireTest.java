package org.jshmem.tests.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.Checkpoint;
import org.jshmem.CollectiveMismatchException;
import org.jshmem.Shmem;
import org.jshmem.ShmemException;
import org.jshmem.junit.ShmemTest;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A run with other parameters does not carry on from a checkpoint unnoticed. */
class RequireTest {
    @TempDir
    Path folder;

    static final class RestoreAndSaveProgram {
        private RestoreAndSaveProgram() {}

        public static void main(String[] args) {
            Shmem.run(shmem -> {
                Checkpoint checkpoint = shmem.checkpoint(Path.of(args[0]));
                checkpoint.save(checkpoint.restore().orElse(0) + 1);
            });
        }
    }

    @ShmemTest(pes = 3, spml = "shm")
    void anotherValueOrNoneIsRefusedBeforeAnythingChanges(Shmem shmem) {
        long[] state = {1};
        shmem.checkpoint(folder)
                .addReplicated("rate", state)
                .require("rate", "0.5")
                .save(1);
        state[0] = 2;
        assertThatThrownBy(shmem.checkpoint(folder).addReplicated("rate", state).require("rate", "0.25")::restore)
                .isExactlyInstanceOf(ShmemException.class)
                .hasMessageContainingAll("rate = '0.5'", "requires '0.25'");
        assertThatThrownBy(shmem.checkpoint(folder).addReplicated("rate", state).require("seed", "7")::restore)
                .hasMessageContainingAll("no value for seed", "requires '7'");
        assertThat(state).containsExactly(2);

        Checkpoint late = shmem.checkpoint(folder).addReplicated("rate", state);
        assertThat(late.restore()).hasValue(1);
        assertThatThrownBy(() -> late.require("rate", "0.25")).hasMessageContainingAll("'0.5'", "'0.25'");
        late.require("rate", "0.5").require("seed", "7").save(2);
        assertThat(late.restore()).hasValue(2);
    }

    @ShmemTest(pes = 2, spml = "shm")
    void anyTextWithinTheLimitsComesBack(Shmem shmem) {
        Checkpoint checkpoint = shmem.checkpoint(folder)
                .require(" a=b\r\n", " größe = 100% +\u00A0\n")
                .require("empty", "")
                .require("long", "€".repeat(10_000));
        for (String[] bad : new String[][] {{"", "x"}, {"n", "x".repeat(10_001)}, {"n", "\uD800"}, {"empty", "x"}}) {
            assertThatIllegalArgumentException().isThrownBy(() -> checkpoint.require(bad[0], bad[1]));
        }
        for (int i = 3; i < 1000; i++) {
            checkpoint.require("n" + i, "");
        }
        assertThatIllegalArgumentException().isThrownBy(() -> checkpoint.require("last", ""));
        checkpoint.require("empty", "").save(1);
        assertThat(checkpoint.restore()).hasValue(1);
    }

    @ShmemTest(pes = 3, spml = "shm")
    void pesMustRequireTheSameValues(Shmem shmem) {
        Checkpoint checkpoint = shmem.checkpoint(folder).require("rate", shmem.myPe() == 2 ? "2" : "1");
        assertThatThrownBy(() -> checkpoint.save(1))
                .isInstanceOf(CollectiveMismatchException.class)
                .hasMessageContainingAll("requiring {rate=1}, but PE 2", "requiring {rate=2}");
    }

    @Test
    @Tag("slow")
    void otherArgumentsGiveOneWarningAndAreNotStored() throws IOException {
        assertThat(warnings(plainJava("password"))).isEmpty();
        assertThat(Files.readString(folder.resolve("jshmem.manifest"))).doesNotContain("password");
        assertThat(warnings(Command.jshmem("run", "-n", "1")
                        .program(RestoreAndSaveProgram.class, folder.toString(), "password")))
                .isEmpty();
        assertThat(warnings(plainJava("other")))
                .containsOnlyOnce("other arguments")
                .contains("its step 2");
    }

    private Command plainJava(String argument) {
        return Command.java("-Dshmem_pes=3", RestoreAndSaveProgram.class.getName(), folder.toString(), argument);
    }

    private static String warnings(Command job) {
        return job.run().expectSuccess().err();
    }
}
