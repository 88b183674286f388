package org.jshmem.transport.tcp;

import java.io.IOException;
import java.util.List;
import org.jshmem.frames.BufferPool;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.mca.Settings;
import org.jshmem.mca.errors.Fault;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Transport;
import org.jshmem.spml.TransportComponent;

/** The {@code tcp} component and its settings. Those that choose networks and ports are in the net module. */
public final class TcpComponent implements TransportComponent, SettingGroup {
    static final Setting<Long> BUFFER_SIZE = Setting.size(
            "spml_tcp_buffer_size",
            "256k",
            BufferPool.SMALL_BYTES,
            16 << 20,
            "The size of the buffers that a connection borrows while it moves bulk data.");
    static final Setting<Long> POOL_SIZE = Setting.size(
            "spml_tcp_pool_size",
            "32m",
            0,
            1L << 40,
            "The most memory for those buffers in one JVM. Beyond it, connections use their own two of 4 KiB.");
    static final Setting<Integer> MAX_CONTEXTS = Setting.integer(
                    "spml_tcp_max_contexts",
                    64,
                    1,
                    4096,
                    "How many open contexts have connections of their own. Further ones share those.")
            .sameOnAllPes();
    static final Setting<Boolean> NATIVE_CALLS = Setting.flag(
            "spml_tcp_native_calls",
            true,
            "Whether to call Linux's socket functions directly, which is faster, in a JVM that allows it.");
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
        return List.of(PRIORITY, BUFFER_SIZE, POOL_SIZE, MAX_CONTEXTS, NATIVE_CALLS);
    }
}
