package org.jshmem.tests.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.FakeHosts;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small jobs under the limits that login nodes set. */
@Tag("slow")
class ResourceLimitsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {"-v 2000000", "-v 8000000", "-d 500000", "-f 100000", "-n 80", "-s 512", "-s 1000000 -v 4000000"
            })
    void processesRun(String limit) {
        expectRing(limited(Command.jshmem("run", "-n", "3").program(ShellProgram.class, "ring"), limit));
    }

    @Test
    void oneHostsLimitsSizeTheHeapsOfAll() throws IOException {
        Result result = expectRing(Command.jshmem("run", "--host", "a:2,b:1")
                .args(FakeHosts.options(folder, "[ $host = b ] || ulimit -v 4000000"))
                .program(ShellProgram.class, "ring"));

        assertThat(result.err())
                .contains("cannot allocate 8.0 TiB", "'ulimit -v' allows only 3.8 GiB")
                .doesNotContain("warning");
    }

    @Test
    void threadsRun() {
        expectRing(limited(Command.java("-Dshmem_pes=3", ShellProgram.class.getName(), "ring"), "-f 100000"));
    }

    @Test
    void aChosenSizeThatCannotFitNamesTheLimit() {
        Command job = Command.jshmem("run", "-n", "1")
                .program(ShellProgram.class, "ring")
                .env("SHMEM_SYMMETRIC_SIZE", "1g");

        assertThat(limited(job, "-f 102400").run().expectStatus(1).err()).contains("'ulimit -f' allows only 100 MiB");
    }

    private static Command limited(Command command, String limit) {
        return command.withFullJit().under("bash", "-c", "ulimit " + limit + " && exec \"$@\"", "bash");
    }

    private static Result expectRing(Command command) {
        Result result = command.run().expectSuccess();
        assertThat(result.outLines()).containsExactlyInAnyOrder("got 0", "got 1", "got 2");
        return result;
    }
}
