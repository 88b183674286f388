package org.jshmem.tests.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jshmem.launcher.program.Sample;
import org.jshmem.tests.harness.Checkout;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.jshmem.tests.harness.Running;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Jobs of four PEs on each of many hosts, through ssh. It is started by hand, as with -Dcluster.pes=8,32,128. */
@OnCluster
@EnabledIfSystemProperty(named = "cluster.pes", matches = ".+")
class ManyHostsTest {
    private static final int PES_PER_HOST = 4;

    static Stream<Integer> sizes() {
        return Stream.of(System.getProperty("cluster.pes").split(",")).map(Integer::valueOf);
    }

    /** Each sample checks its own answer. */
    @ParameterizedTest
    @MethodSource("sizes")
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void bfsAndHeatPass(int pes) {
        int hosts = Math.ceilDiv(pes, PES_PER_HOST);
        String slots = IntStream.rangeClosed(1, hosts)
                .mapToObj(host -> "n" + host + ":" + PES_PER_HOST)
                .collect(joining(","));
        Command command = Command.jshmem("run", "-n", "" + pes, "--host", slots)
                .withFullJit()
                // A user's class path lacks the samples.
                .args("-cp", Checkout.classPath(), ManyHostsProgram.class.getName())
                .args(Sample.named("bfs").mainClass(), Sample.named("heat").mainClass());
        try (Cluster cluster = Cluster.ofPlainHosts(hosts)) {
            long begin = System.nanoTime();
            try (Running job =
                    cluster.on("head", command).limit(Duration.ofMinutes(9)).start()) {
                job.awaitLines("started", 1);
                System.out.printf(
                        "%d PEs on %d hosts start in %.1f s%n", pes, hosts, (System.nanoTime() - begin) / 1e9);
                Result result = job.await().expectSuccess();
                System.out.print(result.out() + result.err());
                assertThat(result.outLines())
                        .anyMatch(line -> line.matches("bfs: .* on " + pes + " PEs, correct.*"))
                        .anyMatch(line -> line.matches("heat: .* on " + pes + " PEs, correct.*"));
            }
            cluster.awaitNothingLeft();
        }
    }
}
