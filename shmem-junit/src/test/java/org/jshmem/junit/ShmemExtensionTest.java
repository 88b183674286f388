package org.jshmem.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jshmem.Compare;
import org.jshmem.HeapExhaustedException;
import org.jshmem.PeerFailedException;
import org.jshmem.Shmem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.opentest4j.AssertionFailedError;

class ShmemExtensionTest {
    /** Run only by the tests below, since most of them fail. */
    static class Examples {
        @ShmemTest(
                pes = {1, 3},
                spml = {"shm", "tcp", "mixed"})
        void passes(Shmem shmem) {
            shmem.barrierAll();
        }

        @ShmemTest(pes = 3, spml = "shm")
        void assertsOnOnePe(Shmem shmem) {
            assertEquals(0, shmem.myPe() / 2);
            shmem.barrierAll();
        }

        @ShmemTest(pes = 2, spml = "tcp")
        void throwsOnOnePe(Shmem shmem) throws IOException {
            if (shmem.myPe() == 1) {
                throw new IOException("no such luck");
            }
        }

        @ShmemTest(pes = 2, spml = "shm")
        void assumes(Shmem shmem) {
            assumeTrue(shmem.myPe() == 0);
        }

        @ShmemTest(pes = 2, spml = "shm", timeoutSeconds = 3)
        void hangs(Shmem shmem) throws InterruptedException {
            var flag = shmem.mallocInt(1);
            if (shmem.myPe() == 0) {
                flag.waitUntil(0, Compare.EQ, 1);
            }
            Thread.sleep(Long.MAX_VALUE);
        }

        @ShmemTest(pes = 2, spml = "shm", settings = "shmem_symmetric_size = 1m")
        void hasASmallHeap(Shmem shmem) {
            shmem.mallocByte(2 << 20);
        }

        @ShmemTest(settings = "spml_shm_priorty=1")
        void misspells(Shmem shmem) {}

        @ShmemTest(settings = "spml")
        void givesNoValue(Shmem shmem) {}

        @ShmemTest(pes = 0)
        void hasNoPes(Shmem shmem) {}

        @ShmemTest(spml = "tpc")
        void namesNoTransport(Shmem shmem) {}

        @ShmemTest
        void takesNoShmem() {}
    }

    @Test
    void runsAJobPerCountAndTransport() {
        assertThat(run("passes")
                        .testEvents()
                        .succeeded()
                        .map(e -> e.getTestDescriptor().getDisplayName()))
                .containsExactly(
                        "1 PE over shm",
                        "1 PE over tcp",
                        "1 PE over mixed",
                        "3 PEs over shm",
                        "3 PEs over tcp",
                        "3 PEs over mixed");
    }

    @ShmemTest(pes = 3, spml = "mixed")
    void mixedUsesBothTransports(Shmem shmem) {
        List<String> expected = List.of("self shm tcp", "shm self tcp", "tcp tcp self");
        assertThat(IntStream.range(0, 3).mapToObj(shmem::transport))
                .containsExactly(expected.get(shmem.myPe()).split(" "));
    }

    @ShmemTest
    void pesShareOtherArguments(@TempDir Path folder, Shmem shmem) throws IOException {
        Files.createFile(folder.resolve("pe" + shmem.myPe()));
        shmem.barrierAll();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("pe0", "pe1", "pe2", "pe3");
    }

    @Test
    void reportsTheFailingPesOwnAssertion() {
        AssertionFailedError failure = (AssertionFailedError) failureOf("assertsOnOnePe");
        assertThat(failure).hasMessage("PE 2 (3 PEs over shm): expected: <0> but was: <1>");
        assertThat(failure.getActual().getValue()).isEqualTo(1);
        assertThat(failure.getStackTrace())
                .anyMatch(frame -> frame.getMethodName().equals("assertsOnOnePe"));
    }

    @Test
    void namesThePeThatThrew() {
        assertThat(failureOf("throwsOnOnePe"))
                .isInstanceOf(PeerFailedException.class)
                .hasMessageContainingAll("PE 1", "no such luck")
                .hasCauseInstanceOf(IOException.class);
    }

    @Test
    void aFailedAssumptionSkipsTheTest() {
        run("assumes").testEvents().assertStatistics(tests -> tests.aborted(1).failed(0));
    }

    @Tag("slow")
    @Test
    void aHangFailsWithEveryStack() {
        assertThat(failureOf("hangs").getMessage())
                .startsWith("2 PEs over shm did not end within 3 s.")
                .containsSubsequence("PE 0 is", "waitUntil", "Examples.hangs", "PE 1 is", "sleep", "Examples.hangs");
    }

    @Test
    void settingsReachTheJob() {
        assertThat(failureOf("hasASmallHeap")).isInstanceOf(HeapExhaustedException.class);
    }

    @Test
    void aWrongAnnotationIsNamed() {
        assertThat(failureOf("misspells")).hasMessageContaining("spml_shm_priority");
        assertThat(failureOf("givesNoValue")).hasMessageContaining("name=value");
        assertThat(failureOf("hasNoPes")).hasMessageContaining("pes 0");
        assertThat(failureOf("namesNoTransport")).hasMessageContaining("tpc");
        assertThat(failureOf("takesNoShmem")).hasMessageContaining("parameter of type Shmem");
    }

    private static Throwable failureOf(String name) {
        return run(name)
                .allEvents()
                .failed()
                .list()
                .getFirst()
                .getRequiredPayload(TestExecutionResult.class)
                .getThrowable()
                .orElseThrow();
    }

    private static EngineExecutionResults run(String name) {
        var method = List.of(Examples.class.getDeclaredMethods()).stream()
                .filter(candidate -> candidate.getName().equals(name))
                .findAny()
                .orElseThrow();
        return EngineTestKit.engine("junit-jupiter")
                .selectors(DiscoverySelectors.selectMethod(Examples.class, method))
                .execute();
    }
}
