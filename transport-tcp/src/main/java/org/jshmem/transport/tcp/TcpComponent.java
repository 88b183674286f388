package org.jshmem.transport.tcp;

import java.io.IOException;
import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Transport;
import org.jshmem.spml.TransportComponent;

/** The {@code tcp} component and its settings. Those that choose networks and ports are the bootstrap module's. */
public final class TcpComponent implements TransportComponent, SettingGroup {
    static final Setting<Long> BUFFER_SIZE = Setting.size(
            "spml_tcp_buffer_size",
            "256k",
            SocketBuffer.FIRST_BYTES,
            16 << 20,
            "What a busy connection's send and receive buffers each grow to."
                    + " For a larger transfer, the send buffer grows to four times this.");
    static final Setting<Integer> MAX_CONTEXTS = Setting.integer(
                    "spml_tcp_max_contexts",
                    64,
                    1,
                    4096,
                    "How many open contexts have connections of their own. Further ones share those.")
            .sameOnAllPes();
    private static final Setting<Integer> PRIORITY = Setting.priority("spml", "tcp", 20);

    public TcpComponent() {}

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(PRIORITY);
    }

    @Override
    public Transport open(PeEnvironment me) {
        try {
            return new TcpTransport(me);
        } catch (IOException e) {
            throw new Fault(
                    Fault.FaultKind.SYSTEM, "Cannot open the TCP transport: " + e + ". Is 'ulimit -n' too low?", e);
        }
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(PRIORITY, BUFFER_SIZE, MAX_CONTEXTS);
    }
}
