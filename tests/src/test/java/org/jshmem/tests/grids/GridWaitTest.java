package org.jshmem.tests.grids;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class GridWaitTest {
    @ParameterizedTest
    @CsvSource({"finish, shm, finish()", "exchange, tcp, exchangeHalos() of grid 1 (6 x 6)"})
    void pesThatWaitForEachOtherOnTwoTeamsAreReported(String other, String spml, String call) {
        Result result = Command.jshmem("run", "-n", "2", "-Dspml=" + spml)
                .program(GridWaitProgram.class, other)
                .run();
        assertThat(result.out() + result.err())
                .contains("two teams", "PE 0 calls exchangeHalos() of grid 1 (8 x 8)", "PE 1 calls " + call);
    }

    @Test
    void aStallReportAndAProfileNameTheProgramsCall(@TempDir Path folder) {
        Result result = Command.jshmem("run", "-n", "2", "-Dshmem_stall_timeout=1s", "-Dmonitoring_filename=run")
                .program(GridWaitProgram.class, "sleep")
                .in(folder)
                .run()
                .expectSuccess();
        assertThat(result.err()).contains("exchangeHalos() of grid 1 (8 x 8)", "neighbour PE 1");
        assertThat(folder)
                .isDirectoryRecursivelyContaining(file -> Files.isRegularFile(file)
                        && contentOf(file.toFile(), ISO_8859_1).contains("DoubleGrid.exchangeHalos"));
    }
}
