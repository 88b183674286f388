package org.jshmem.collectives.rules;

import java.util.ArrayList;
import java.util.List;
import org.jshmem.mca.Framework;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings of this module. */
public final class CollSettings implements SettingGroup {
    public static final Framework FRAMEWORK = Framework.named("coll", "components for collectives");
    public static final Setting<Integer> PREALLOCATE_LIMIT = Setting.integer(
                    "coll_tuned_pre_allocate_memory_comm_size_limit",
                    32,
                    0,
                    Integer.MAX_VALUE,
                    "A team of up to so many PEs starts with 76 KiB per PE for small messages and scratch space. A"
                            + " larger one takes scratch space when a call needs it.")
            .sameOnAllPes();
    public static final Setting<String> RULES_FILE = Setting.text(
            "coll_tuned_dynamic_rules_filename",
            "",
            "A file of rules that choose algorithms, in Open MPI's classic or JSON format. It needs"
                    + " coll_tuned_use_dynamic_rules.");
    static final Setting<Boolean> DYNAMIC = Setting.flag(
                    "coll_tuned_use_dynamic_rules", false, "Obey forced algorithms and the rules file.")
            .sameOnAllPes();
    static final Setting<Integer> BASIC_PRIORITY = Setting.priority("coll", "basic", 10);
    static final Setting<Integer> TUNED_PRIORITY = Setting.priority("coll", "tuned", 30);

    public CollSettings() {}

    @Override
    public List<Setting<?>> settings() {
        List<Setting<?>> all = new ArrayList<>(List.of(
                FRAMEWORK.selector(),
                FRAMEWORK.verbose(),
                BASIC_PRIORITY,
                TUNED_PRIORITY,
                DYNAMIC,
                RULES_FILE,
                PREALLOCATE_LIMIT));
        for (CollectiveKind collective : CollectiveKind.values()) {
            all.addAll(new ForcedAlgorithmSettings(collective).settings());
        }
        return all;
    }
}
