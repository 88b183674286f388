package org.jshmem.tests.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.SmallDisk;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** NumPy and text files that are too large for the disk or for the Java heap, written by processes. */
@Tag("slow")
class DataFilesTest {

    @TempDir
    Path folder;

    @Test
    void aFullDiskFailsOnAllPesAndLeavesTheEarlierFile() {
        assertThat(SmallDisk.at(folder, "1m", job("full")).run().expectSuccess().outLines())
                .containsExactly("passed", "passed", "passed");
    }

    @Test
    void aPartMayBeLargerThanTheJavaHeap() {
        assertThat(job("large").withFullJit().run().expectSuccess().outLines())
                .containsExactly("passed", "passed", "passed");
    }

    private Command job(String name) {
        return Command.jshmem("run", "-n", "3", "-J-Xmx32m").program(LargeFilesProgram.class, name, folder.toString());
    }
}
