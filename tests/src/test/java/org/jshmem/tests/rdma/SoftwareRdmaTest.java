package org.jshmem.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jshmem.tests.harness.Guest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The provider of InfiniBand and RoCE, on Linux's software RDMA device. The guest boots once, and runs rdma-boot.sh. */
@Tag("slow")
class SoftwareRdmaTest {
    private static Guest guest;

    @BeforeAll
    @Timeout(value = 16, unit = TimeUnit.MINUTES)
    static void boot(@TempDir Path share) throws IOException {
        OfiJobsTest.needsTheLibrary();
        guest = Guest.run(share, SoftwareRdmaTest.class.getResource("rdma-boot.sh"));
    }

    @Test
    void everyKindOfTransferArrivesInAHeapThatIsFreedAndGrowsAgain() throws IOException {
        assertThat(guest.step("transfers").expectSuccess().out())
                .contains("provider verbs;ofi_rxm", "with virtual addresses", "regrowth passed", "reduction passed");
    }

    @Test
    void with8MiBOfLockedMemoryALargeArrayIsRefusedAndSmallOnesWork() throws IOException {
        assertThat(guest.step("limited-0").out())
                .containsPattern("(?s)refused: .*cannot allocate 32 MiB.*'ulimit -l' allows this process 8.0 MiB")
                .contains("transfers passed");
    }

    @Test
    void aKilledPeerEndsTheJob() throws IOException {
        guest.step("limited-1").expectStatus(137);
        assertThat(guest.step("limited-0").expectStatus(1).out())
                .contains("jshmem: PE 1")
                .doesNotContain("AssertionError", "fatal error");
    }

    @Test
    void aLimitThatIsTooLowToStartIsNamed() throws IOException {
        assertThat(guest.step("starved").expectStatus(1).out()).contains("'ulimit -l' allows this process 6.0 MiB");
    }
}
