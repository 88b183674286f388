package org.jshmem.bootstrap;

import java.time.Duration;
import java.util.List;
import org.jshmem.mca.Framework;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings of this module. */
public final class BootstrapSettings implements SettingGroup {
    public static final Framework FRAMEWORK = Framework.named("bootstrap", "ways of joining a job");
    public static final Setting<Integer> PES = Setting.integer(
            "shmem_pes", 1, 1, 4096, "How many PEs Shmem.run starts as threads when no launcher started this JVM.");

    static final Setting<Duration> JOIN_TIMEOUT = Setting.duration(
            "bootstrap_join_timeout",
            "120s",
            "How long PEs that srun, mpirun or the like started wait for each other to join; 0 is for ever.");
    static final Setting<Duration> HOST_TIMEOUT = Setting.duration(
            "bootstrap_host_timeout",
            "30s",
            "How long a host's kernel may be silent before the job ends (2s at least); 0 is for ever.");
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
    static final Setting<Duration> CONNECT_TIMEOUT = Setting.duration(
            "spml_tcp_connect_timeout",
            "30s",
            "How long a peer or the launcher may stay unreachable before that is reported; 0 is for ever.");

    static final String JOIN_ADVICE = "Every process that the starter runs must call Shmem.run or Shmem.init. Raise"
            + " bootstrap_join_timeout if they are slow to start, or set bootstrap=threads if each is a job of its own.";

    public BootstrapSettings() {}

    /** A time limit, for a message. */
    static String spell(Duration limit) {
        return limit.toMillisPart() == 0 ? limit.toSeconds() + " s" : limit.toMillis() + " ms";
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(
                FRAMEWORK.selector(),
                FRAMEWORK.verbose(),
                PES,
                JOIN_TIMEOUT,
                HOST_TIMEOUT,
                IF_INCLUDE,
                IF_EXCLUDE,
                PORT_RANGE,
                CONNECT_TIMEOUT);
    }
}
