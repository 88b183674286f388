package org.jshmem.launcher.program;

import java.lang.module.ModuleFinder;
import java.util.List;
import org.jshmem.bootstrap.job.JvmSettings;
import org.jshmem.mca.Settings;

/** The JDK's Vector API. The library uses its vector kernels in any JVM that has this module. */
public final class VectorModule {
    public static final String NAME = "jdk.incubator.vector";

    /** A later JDK will drop the module, when the API becomes final. */
    private static final boolean IN_JDK = ModuleFinder.ofSystem().find(NAME).isPresent();

    private VectorModule() {}

    /** Whether the PEs of a job with these settings get the module. */
    public static boolean isGiven(Settings settings) {
        return settings.get(JvmSettings.VECTOR) && IN_JDK;
    }

    /** What gives the module to {@code java} or {@code javac}. */
    public static List<String> flags() {
        return IN_JDK ? List.of("--add-modules=" + NAME) : List.of();
    }
}
