package org.jshmem.loops;

import java.util.List;
import org.jshmem.mca.Setting;
import org.jshmem.mca.SettingGroup;

/** The settings of this module. */
public final class LoopSettings implements SettingGroup {
    public enum CompileMode {
        AUTO,
        ALWAYS,
        NEVER
    }

    public static final Setting<CompileMode> COMPILE = Setting.choice(
            "loops_compile",
            CompileMode.AUTO,
            "When to compile the body of a point loop to vector code. With auto, once it has run long enough to repay"
                    + " that. With always, before its first run, and a body that cannot be compiled throws.");
    public static final Setting<Integer> VERBOSE = Setting.integer(
            "loops_verbose",
            0,
            0,
            2,
            "With 1, PE 0 lists each point loop at the end of the job, with its source line and whether it was"
                    + " compiled. With 2, it also prints the steps of each compiled loop.");

    public LoopSettings() {}

    @Override
    public List<Setting<?>> settings() {
        return List.of(COMPILE, VERBOSE);
    }
}
