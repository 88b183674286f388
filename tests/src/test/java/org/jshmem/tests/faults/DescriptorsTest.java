package org.jshmem.tests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import org.jshmem.tests.cluster.SurveyProgram;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class DescriptorsTest {
    /** These PEs need about 170 descriptors to start, and 550 more to connect every pair. */
    @ParameterizedTest
    @ValueSource(ints = {150, 500})
    void aJobThatRunsOutOfDescriptorsEndsAndSaysSo(int limit, @TempDir Path folder) throws IOException {
        assumeTrue(Checkout.isPackaged(), "needs jars, since loading a class from a folder takes a descriptor");
        Path heaps = new Scene(folder).scratch();
        Result result = Command.java("-Dshmem_pes=24", "-Dspml=tcp", "-Dspml_tcp_connect_timeout=1s")
                .args("-Dmemheap_dir=" + heaps, SurveyProgram.class.getName())
                .under("sh", "-c", "ulimit -n " + limit + " && exec \"$@\"", "sh")
                .env("LC_ALL", "C")
                .run();
        assertThat(result.expectStatus(1).err())
                .containsIgnoringCase("too many open files")
                .doesNotContain("firewall");
        assertThat(heaps).isEmptyDirectory();
    }
}
