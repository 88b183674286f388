package org.jshmem.bootstrap.job;

import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** How {@code jshmem run} sets up the JVMs of the PEs. Declared here so that PEs know these names too. */
public final class JvmSettings implements SettingGroup {
    public static final Setting<Boolean> VECTOR = Setting.flag(
            "jvm_vector",
            true,
            "Whether 'jshmem run' gives the PEs jdk.incubator.vector. Without it, plain kernels give the same results.");
    public static final Setting<Boolean> TUNING = Setting.flag(
            "jvm_tuning",
            true,
            "Whether 'jshmem run' chooses the PEs' collector, huge pages and JIT options. Your own JVM options win.");

    public JvmSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(VECTOR, TUNING);
    }
}
