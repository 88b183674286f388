package org.jshmem.transport.shm;

import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;
import org.jshmem.mca.Settings;
import org.jshmem.spml.PeEnvironment;
import org.jshmem.spml.Transport;
import org.jshmem.spml.TransportComponent;

/** The {@code shm} component and its settings. */
public final class ShmComponent implements TransportComponent, SettingGroup {
    private static final Setting<Integer> PRIORITY = Setting.priority("spml", "shm", 100);
    private static final Setting<Integer> GROUP_SIZE = Setting.integer(
                    "spml_shm_group_size",
                    0,
                    0,
                    Integer.MAX_VALUE,
                    "Above 0, share memory only within runs of this many PEs, to try a cluster's mix of transports"
                            + " on one host.")
            .sameOnAllPes();

    public ShmComponent() {}

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public int priority(Settings settings) {
        return settings.get(PRIORITY);
    }

    @Override
    public Transport open(PeEnvironment me) {
        return new ShmTransport(me, me.settings().get(GROUP_SIZE));
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(PRIORITY, GROUP_SIZE);
    }
}
