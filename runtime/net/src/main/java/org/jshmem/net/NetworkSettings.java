package org.jshmem.net;

import java.time.Duration;
import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings that govern every listener and every connection of a job. */
public final class NetworkSettings implements SettingGroup {
    static final Setting<InterfaceList> IF_INCLUDE = Setting.of(
            "spml_tcp_if_include",
            "",
            InterfaceList::parse,
            "The only interfaces to use between hosts, best first: names or subnets, such as ib*,10.1.0.0/16.");
    static final Setting<InterfaceList> IF_EXCLUDE = Setting.of(
            "spml_tcp_if_exclude", "", InterfaceList::parse, "Interfaces not to use between hosts: names or subnets.");
    static final Setting<PortRange> PORT_RANGE = Setting.of(
            "spml_tcp_port_range",
            "",
            PortRange::parse,
            "The ports of every listener, the launcher's included, such as 50000-50099; empty admits any.");
    public static final Setting<Duration> CONNECT_TIMEOUT = Setting.duration(
            "spml_tcp_connect_timeout",
            "30s",
            "How long a peer or the launcher may stay unreachable before that is reported; 0 is for ever.");
    public static final Setting<EncryptionMode> ENCRYPT = Setting.choice(
                    "spml_tcp_encrypt",
                    EncryptionMode.AUTO,
                    "Which connections are encrypted and authenticated: auto (all but those over loopback), on or off.")
            .sameOnAllPes();

    public NetworkSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(IF_INCLUDE, IF_EXCLUDE, PORT_RANGE, CONNECT_TIMEOUT, ENCRYPT);
    }
}
