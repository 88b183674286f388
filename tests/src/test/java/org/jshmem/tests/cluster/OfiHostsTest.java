package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.jshmem.tests.harness.Command;
import org.jshmem.tests.rdma.OfiJobsTest;
import org.junit.jupiter.api.Test;

/** The transport ofi between hosts, on libfabric's tcp provider. */
@OnCluster
class OfiHostsTest {
    @Test
    void theCommandThatChecksANetworkPasses(Cluster cluster) {
        OfiJobsTest.needsTheLibrary();
        Command check = Command.jshmem(
                        "bench", "network", "--host", "n1,n2", "-Dspml=ofi", "-Dspml_tcp_if_include=10.77.0.0/16")
                .args("-Dspml_ofi_provider=tcp", "--cold", "0", "--rounds", "1", "--scale", "1000");
        assertThat(cluster.on("head", check).run().expectSuccess().out()).contains("over ofi", "putrate");
        cluster.awaitNothingLeft();
    }
}
