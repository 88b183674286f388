package org.jshmem.tests.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A PE that nears the kernel's limit of mappings gets an exception, and carries on. */
@Tag("slow")
class SegmentLimitTest {

    @Test
    void segmentsAndViewsAreRefusedBeforeTheJvmRunsOut(@TempDir Path folder) throws IOException {
        assumeTrue(
                Files.exists(SegmentLimitProgram.LIMIT) && SegmentLimitProgram.limit() < 1 << 21,
                "the limit is within reach");
        Path page = Files.write(folder.resolve("page"), new byte[1]);
        assertThat(Command.jshmem("run", "-n", "1")
                        .program(SegmentLimitProgram.class, page.toString())
                        .run()
                        .expectSuccess()
                        .outLines())
                .containsExactly("ok");
    }
}
