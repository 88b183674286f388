package org.jshmem.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Map;
import org.jshmem.mca.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobNetworkTest {
    private static final List<LocalAddress> HOST = List.of(
            local("lo", "127.0.0.1"),
            local("docker0", "172.17.0.1"),
            local("eth0", "fd00::5"),
            local("eth0", "10.1.2.5"),
            local("ib0", "10.200.0.5"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spml_tcp_if_include | ''                  | 10.1.2.5 10.200.0.5 fd00::5 172.17.0.1
            spml_tcp_if_include | 'IB*, eth0,'        | 10.200.0.5 10.1.2.5 fd00::5
            spml_tcp_if_include | 10.128.0.0/9        | 10.200.0.5
            spml_tcp_if_include | fd00::/8            | fd00::5
            spml_tcp_if_include | lo                  | 127.0.0.1
            spml_tcp_if_exclude | docker0,10.0.0.0/8  | fd00::5
            spml_tcp_if_exclude | ::/0,10.1.2.5       | 10.200.0.5 172.17.0.1
            """)
    void choosesAddresses(String setting, String value, String expected) {
        assertThat(JobNetwork.choose(Settings.of(Map.of(setting, value)), HOST))
                .isEqualTo(List.of(expected.split(" ")).stream()
                        .map(InetAddress::ofLiteral)
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "spml_tcp_if_include, 10.0.0.0/33",
        "spml_tcp_if_include, 10.1/16",
        "spml_tcp_if_include, eth0 eth1",
        "spml_tcp_port_range, 9-8",
        "spml_tcp_port_range, 0-10",
        "spml_tcp_port_range, 1-70000"
    })
    void refusesBadValuesByName(String setting, String value) {
        assertThatThrownBy(() -> Settings.of(Map.of(setting, value))).hasMessageContainingAll(setting, value);
    }

    @Test
    void aListThatLeavesNothingShowsWhatThereIs() {
        assertThatThrownBy(() -> JobNetwork.choose(Settings.of(Map.of("spml_tcp_if_include", "eth7")), HOST))
                .hasMessageContainingAll("spml_tcp_if_include=eth7", "eth0 10.1.2.5");
    }

    @Test
    void includeAndExcludeTogetherAreRefused() {
        Settings both = Settings.of(Map.of("spml_tcp_if_include", "a", "spml_tcp_if_exclude", "b"));
        assertThatThrownBy(() -> JobNetwork.of(both, true)).hasMessageContaining("Keep one");
    }

    @Test
    void oneHostStaysOnLoopbackAndAFullRangeIsAClearError() throws IOException {
        try (ServerSocketChannel taken =
                JobNetwork.of(Settings.of(Map.of()), true).listen()) {
            assertThat(taken.socket().getInetAddress().isLoopbackAddress()).isTrue();
            String port = Integer.toString(taken.socket().getLocalPort());
            Settings full = Settings.of(Map.of("spml_tcp_port_range", port));
            assertThatThrownBy(() -> JobNetwork.of(full, true).listen())
                    .hasMessageContainingAll("No port of spml_tcp_port_range=" + port, "Widen it");
        }
    }

    private static LocalAddress local(String device, String address) {
        return new LocalAddress(device, InetAddress.ofLiteral(address));
    }
}
