package org.jshmem.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.jshmem.tests.harness.Command;
import org.jshmem.tests.harness.Result;
import org.junit.jupiter.api.Test;

/** In every test each host's first address leads back to itself, and its own name means 127.0.1.1. */
@OnCluster
class NetworksTest {
    private static final List<String> HOSTS = List.of("n1", "n2", "n3");

    /** With one port on each host, the first address of a peer reaches the caller's own listener. */
    @Test
    void aListenerAtTheWrongHostIsNotTakenForThePeer(Cluster cluster) {
        Command command = Command.jshmem("run", "--host", "n1,n2,n3", "-Dspml_tcp_port_range=7100")
                .args("-Dspml_tcp_if_include=pod0,10.77.0.0/24")
                .program(SurveyProgram.class);
        assertThat(cluster.on("head", command).run().expectSuccess().outLines())
                .containsExactlyInAnyOrder("0 n1 self tcp tcp", "1 n2 tcp self tcp", "2 n3 tcp tcp self");
    }

    @Test
    void onePortRangeGetsAJobThroughAFirewallOverIpv6(Cluster cluster) throws Exception {
        try (var _ = firewall(cluster, "meta nfproto ipv6 tcp dport 7200-7202 accept")) {
            SurveyProgram.assertTwoPerHost(
                    cluster.launch("-Dspml_tcp_port_range=7200-7202", "-Dspml_tcp_if_include=fd77::/64")
                            .program(SurveyProgram.class)
                            .run());
        }
    }

    @Test
    void aFullPortRangeIsAClearError(Cluster cluster) {
        Result result = cluster.on("head", Command.jshmem("run", "--host", "n1:2,n2", "-Dspml_tcp_port_range=7300"))
                .program(SurveyProgram.class)
                .run()
                .expectFailure();
        assertThat(result.err()).containsOnlyOnce("No port of spml_tcp_port_range=7300-7300 is free on n1");
    }

    @Test
    void anUnreachablePeerIsReportedWithTheAddressesTried(Cluster cluster) throws Exception {
        try (var _ = firewall(cluster, "")) {
            Command command = Command.jshmem("run", "--host", "n1,n2", "-Dspml_tcp_connect_timeout=5s")
                    .args("-Dspml_tcp_if_exclude=pod0,wan0")
                    .program(SurveyProgram.class);
            Result result = cluster.on("head", command).run().expectFailure();
            assertThat(result.err()).containsPattern("10\\.77\\.0\\.[12]").contains("fd77:");
            assertThat(StartersTest.reports(result)).hasSize(1);
        }
    }

    @Test
    void dataSurvivesALinkWithDelayAndLoss(Cluster cluster) {
        long before = bytesOverBadWire(cluster);
        SurveyProgram.assertTwoPerHost(cluster.launch("-Dspml_tcp_if_include=wan0")
                .program(SurveyProgram.class)
                .run());
        // Four PEs sent 64 KiB to each of n3's two.
        assertThat(bytesOverBadWire(cluster) - before).isGreaterThan(8 * 65_536);
    }

    private static long bytesOverBadWire(Cluster cluster) {
        return Long.parseLong(cluster.shell("n3", "awk '$1 == \"wan0:\" { print $2 }' /proc/net/dev")
                .strip());
    }

    /** Until closed, each host silently drops new TCP connections from others, but for ssh and the given rule. */
    private static AutoCloseable firewall(Cluster cluster, String rule) {
        for (String host : HOSTS) {
            cluster.shell(host, """
                    nft -f - <<'END'
                    table inet wall {
                      chain in {
                        type filter hook input priority 0
                        iif lo accept
                        tcp dport 22 accept
                        %s
                        tcp flags & (syn | ack) == syn drop
                      }
                    }
                    END
                    """.formatted(rule));
        }
        return () -> HOSTS.forEach(host -> cluster.shell(host, "nft delete table inet wall"));
    }
}
