package org.jshmem.bootstrap;

import java.util.List;
import org.jshmem.mca.Framework;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings of this module. */
public final class BootstrapSettings implements SettingGroup {
    public static final Framework FRAMEWORK = Framework.named("bootstrap", "ways of joining a job");
    public static final Setting<Integer> PES = Setting.integer(
            "shmem_pes", 1, 1, 4096, "How many PEs Shmem.run starts as threads when no launcher started this JVM.");

    public BootstrapSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(FRAMEWORK.selector(), FRAMEWORK.verbose(), PES);
    }
}
