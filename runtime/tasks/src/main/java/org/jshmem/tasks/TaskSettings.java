package org.jshmem.tasks;

import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings of this module. */
public final class TaskSettings implements SettingGroup {
    enum ProgressMode {
        OFF,
        ON,
        AUTO
    }

    static final Setting<ProgressMode> PROGRESS = Setting.choice(
            "tasks_progress",
            ProgressMode.AUTO,
            "Whether a long farm of tasks shows on stderr how many are done and the time left: on, off, or auto (at a terminal).");

    public TaskSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(PROGRESS);
    }
}
