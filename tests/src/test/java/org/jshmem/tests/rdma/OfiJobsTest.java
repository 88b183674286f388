package org.jshmem.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jshmem.tests.conformance.AllCasesProgram;
import org.jshmem.tests.conformance.GarbageProgram;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Processes on libfabric's tcp provider. They share a host, so it listens on loopback. */
public class OfiJobsTest {
    @BeforeAll
    public static void needsTheLibrary() {
        assumeTrue(
                Files.exists(Path.of("/sbin/ldconfig"))
                        && Command.of("/sbin/ldconfig", "-p").run().out().contains("libfabric.so.1"),
                "run .ci/install-libfabric first");
    }

    private static Command job(int pes, String spml) {
        return Command.jshmem("run", "-n", "" + pes, "-Dspml=" + spml, "-Dspml_ofi_provider=tcp");
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0} PEs, {1}, with {3}")
    @CsvSource({"3,ofi,false,offsets", "3,ofi,true,virtual addresses", "5,'shm,ofi',false,offsets"})
    void theConformanceCasesPass(int pes, String spml, boolean basic, String addressing) {
        Result result = job(pes, spml)
                .args("-Dspml_ofi_basic_registration=" + basic, "-Dspml_shm_group_size=2", "-Dspml_base_verbose=1")
                .program(AllCasesProgram.class)
                .run()
                .expectSuccess();
        assertThat(result.outLines()).hasSizeGreaterThan(25);
        assertThat(result.errLines())
                .allMatch(line -> line.contains("] spml: "))
                .anyMatch(line -> line.endsWith("on lo, with " + addressing));
    }

    @Test
    void transfersArriveAndANullPointerIsStillAnException() {
        Result result = job(3, "ofi").program(TransfersProgram.class).run().expectSuccess();
        assertThat(result.outLines()).contains("reduction passed");
        assertThat(result.err()).isEmpty();
    }

    @Tag("slow")
    @Test
    void noOperationAllocates() {
        assertThat(job(2, "ofi")
                        .withFullJit()
                        .program(GarbageProgram.class)
                        .run()
                        .expectSuccess()
                        .outLines())
                .hasSizeGreaterThan(15)
                .allMatch(line -> line.endsWith(" 0") != line.startsWith("control"));
    }

    @Tag("slow")
    @Test
    void aKilledPeerEndsTheJob() {
        Result result = job(2, "ofi").program(KilledPeerProgram.class).run().expectStatus(137);
        assertThat(result.err()).containsPattern("PE 1 .* was killed").doesNotContain("AssertionError");
    }

    @Tag("slow")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "spml_ofi_library=/no/libfabric.so | apt install libfabric1",
                "spml_ofi_library=libc.so.6        | Cannot load libfabric from libc.so.6",
                "spml_ofi_provider=vrebs           | no usable provider 'vrebs'. It has: ",
                "spml_ofi_provider=shm             | no usable provider 'shm'",
                "spml_tcp_encrypt=on               | ofi cannot encrypt",
                "spml_ofi_domain=mlx9              | with the device 'mlx9'"
            })
    void whatIsMissingIsNamed(String setting, String message) {
        Result result = Command.jshmem("run", "-n", "2", "-Dspml=ofi", "-D" + setting, "--sample", "hello")
                .run()
                .expectFailure();
        assertThat(result.err()).containsOnlyOnce(message).doesNotContain("\tat ");
    }

    /** With a library that cannot be loaded, any attempt would end the job. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"spml_shm_group_size=1", "spml=^shm"})
    void itIsUsedOnlyWhenItIsNamed(String setting) {
        Result result = Command.jshmem("run", "-n", "2", "-D" + setting, "-Dspml_ofi_library=/no/libfabric.so")
                .args("--sample", "hello")
                .run()
                .expectSuccess();
        assertThat(result.out()).contains("over tcp");
    }

    @Test
    void infoListsTheProviders() {
        assertThat(Command.jshmem("info", "ofi").run().expectSuccess().out())
                .containsPattern("Providers for ofi \\(libfabric [\\d.]+\\): .*tcp \\([^)]*lo[^)]*; no RDMA\\)");
        assertThat(Command.jshmem("info", "-Dspml_ofi_library=/no/libfabric.so")
                        .run()
                        .expectSuccess()
                        .out())
                .contains("Providers for ofi: none. Cannot load libfabric");
    }
}
