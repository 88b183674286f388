package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Over ssh, a job loses PE 0's host to a kill and another to its network, and ends with the bits of an undisturbed run.
 * It talks over n3's slow wire, so on no machine can it finish before n3 is cut off, and after that it is quick.
 */
@OnCluster
class ElasticSamplesTest {
    private static final String RESUMED = "poisson: carrying on from step ";

    @TempDir
    Path folder;

    /** The particles sample itself compares each particle with one that never travelled. */
    @ParameterizedTest
    @ValueSource(strings = {"poisson 300", "heat 101 5000 plate", "particles 1000 3000"})
    void theBitsAreThoseOfOnePe(String sample, Cluster cluster) throws Exception {
        Path alone = Files.createDirectory(folder.resolve("alone"));
        Result expected = Command.jshmem("run", "-n", "1", "--sample")
                .args(sample.split(" "))
                .withFullJit()
                .in(alone)
                .run()
                .expectSuccess();
        Command command = Command.jshmem("run", "--host", "n1:2,n2:3,n3:1", "--max-restarts", "2", "--min-pes", "3")
                .args("-Dspml_tcp_if_include=10.78.0.0/24", "-Dbootstrap_host_timeout=6s", "--sample")
                .args((sample + " state").split(" "))
                .withFullJit()
                .under("env", "-C", folder.toString());

        Result result;
        try (Running job = cluster.on("head", command).start()) {
            awaitSave(job, 6);
            cluster.killJvms("n1");
            awaitSave(job, 4);
            try (var _ = cluster.cutOff("n3")) {
                result = job.await().expectSuccess();
            }
        }

        assertThat(result.err())
                .containsSubsequence("Lost n1", "without n1, on 4 PEs", "Lost n3", "without n1, n3, on 3 PEs");
        assertThat(withoutSpeed(result))
                .contains("correct")
                .isEqualTo(withoutSpeed(expected).replace("on 1 PEs", "on 3 PEs"));
        if (sample.startsWith("poisson")) {
            assertThat(result.outLines().stream()
                            .filter(line -> line.startsWith(RESUMED))
                            .map(line -> Long.parseLong(line.substring(RESUMED.length()))))
                    .hasSize(2)
                    .isSorted()
                    .doesNotHaveDuplicates();
        }
        if (sample.startsWith("heat")) {
            assertThat(folder.resolve("plate.npy")).hasSameBinaryContentAs(alone.resolve("plate.npy"));
        }
        cluster.awaitNothingLeft();
    }

    private static String withoutSpeed(Result result) {
        return result.out().replaceAll("[\\d.]+ million moves/s|" + RESUMED + "\\d+\n", "");
    }

    private void awaitSave(Running job, int pes) {
        job.awaitUntil("a save from " + pes + " PEs", () -> manifest().contains("pes " + pes));
    }

    private List<String> manifest() {
        try {
            return Files.readAllLines(folder.resolve("state/jshmem.manifest"));
        } catch (IOException e) {
            return List.of();
        }
    }
}
