package org.jshmem.topology;

import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** Lasting defaults for the placement options of {@code jshmem run}. An option overrides its setting. */
public final class PlacementSettings implements SettingGroup {
    // Text rather than policies, because every PE loads this class but only the launcher places PEs.
    public static final Setting<String> MAPPING =
            Setting.text("rmaps_base_mapping_policy", "", "The default for --map-by.");
    public static final Setting<String> RANKING =
            Setting.text("rmaps_base_ranking_policy", "", "The default for --rank-by.");
    public static final Setting<String> BINDING =
            Setting.text("hwloc_base_binding_policy", "", "The default for --bind-to.");
    public static final Setting<Boolean> OVERSUBSCRIBE =
            Setting.flag("rmaps_base_oversubscribe", false, "Whether --oversubscribe is always on.");
    public static final Setting<Boolean> REPORT_BINDINGS =
            Setting.flag("hwloc_base_report_bindings", false, "Whether --report-bindings is always on.");
    public static final Setting<String> DEVICE =
            Setting.text("rmaps_dist_device", "", "The network device that --map-by dist keeps PEs near, or auto.");
    public static final Setting<Boolean> PHYSICAL_RANKFILE = Setting.flag(
            "rmaps_rank_file_physical", false, "Whether a rankfile has the kernel's numbers rather than logical ones.");

    public PlacementSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(MAPPING, RANKING, BINDING, OVERSUBSCRIBE, REPORT_BINDINGS, DEVICE, PHYSICAL_RANKFILE);
    }
}
